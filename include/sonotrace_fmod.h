/* For a host that links FMOD statically, or wants Sonotrace to call exactly the functions that it does.
 * Other hosts need only sonotrace.h: the library finds the FMOD that they have loaded.
 *
 *   #include <fmod_studio.h>
 *   #include <sonotrace_fmod.h>
 *
 *   SonoFmodDef def = sono_fmod_def();
 *   def.studio_system = system;
 *   SONO_FMOD_USE_LINKED(def);
 *   sono_fmod_attach(world, &def);
 */
#ifndef SONOTRACE_FMOD_H
#define SONOTRACE_FMOD_H

#include "sonotrace.h"

/* Applies X to each FMOD function that Sonotrace calls. */
#define SONO_FMOD_FOR_EACH_FUNCTION(X) \
    X(FMOD_System_SetReverbProperties) \
    X(FMOD_Studio_System_IsValid) \
    X(FMOD_Studio_System_GetCoreSystem) \
    X(FMOD_Studio_System_GetBankList) \
    X(FMOD_Studio_System_GetParameterDescriptionList) \
    X(FMOD_Studio_System_SetParametersByIDs) \
    X(FMOD_Studio_System_GetNumListeners) \
    X(FMOD_Studio_System_GetListenerAttributes) \
    X(FMOD_Studio_System_GetListenerWeight) \
    X(FMOD_Studio_Bank_GetLoadingState) \
    X(FMOD_Studio_Bank_GetEventList) \
    X(FMOD_Studio_EventDescription_IsValid) \
    X(FMOD_Studio_EventDescription_GetID) \
    X(FMOD_Studio_EventDescription_GetPath) \
    X(FMOD_Studio_EventDescription_Is3D) \
    X(FMOD_Studio_EventDescription_GetMinMaxDistance) \
    X(FMOD_Studio_EventDescription_GetParameterDescriptionCount) \
    X(FMOD_Studio_EventDescription_GetParameterDescriptionByIndex) \
    X(FMOD_Studio_EventDescription_GetInstanceList) \
    X(FMOD_Studio_EventInstance_IsValid) \
    X(FMOD_Studio_EventInstance_GetDescription) \
    X(FMOD_Studio_EventInstance_GetPlaybackState) \
    X(FMOD_Studio_EventInstance_IsVirtual) \
    X(FMOD_Studio_EventInstance_GetMinMaxDistance) \
    X(FMOD_Studio_EventInstance_Get3DAttributes) \
    X(FMOD_Studio_EventInstance_Set3DAttributes) \
    X(FMOD_Studio_EventInstance_SetReverbLevel) \
    X(FMOD_Studio_EventInstance_SetParametersByIDs) \
    X(FMOD_Studio_EventInstance_GetParameterByID)

#define SONO_FMOD_FUNCTION_ENTRY(function) {#function, (void (*)(void))function},

/* Points a SonoFmodDef at the FMOD functions that this program links. FMOD's C header must be included. */
#define SONO_FMOD_USE_LINKED(def)                                                                          \
    do {                                                                                                   \
        static const SonoFmodFunction sono_linked[] = {SONO_FMOD_FOR_EACH_FUNCTION(SONO_FMOD_FUNCTION_ENTRY)}; \
        (def).functions = sono_linked;                                                                     \
        (def).function_count = (uint32_t)(sizeof sono_linked / sizeof sono_linked[0]);                     \
    } while (0)

#endif
