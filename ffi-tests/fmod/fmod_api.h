/* The part of FMOD's C ABI that the tests call, declared here because FMOD's own headers may not be
 * redistributed. It fits both the stand-in and real FMOD 2.02 and 2.03. Results are 0 for success. */
#ifndef SONO_TEST_FMOD_API_H
#define SONO_TEST_FMOD_API_H

#include <stdint.h>

#if defined(_WIN32) && defined(STAND_IN_BUILD)
#define FMOD_EXPORT __declspec(dllexport)
#else
#define FMOD_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FMOD_E_FILE_NOT_FOUND = 18,
    FMOD_E_FORMAT = 19,
    FMOD_E_INVALID_FLOAT = 29,
    FMOD_E_INVALID_HANDLE = 30,
    FMOD_E_INVALID_PARAM = 31,
    FMOD_E_NOT_READY = 46,
    FMOD_E_REVERB_INSTANCE = 59,
    FMOD_E_TRUNCATED = 65,
    FMOD_E_NOT_FOUND = 74
};
enum { FMOD_PLAYING, FMOD_SUSTAINING, FMOD_STOPPED, FMOD_STARTING, FMOD_STOPPING };
enum { FMOD_UNLOADING, FMOD_UNLOADED, FMOD_LOADING, FMOD_LOADED, FMOD_LOAD_FAILED };
enum { FMOD_READ_ONLY = 1, FMOD_AUTOMATIC = 2, FMOD_GLOBAL = 4, FMOD_DISCRETE = 8 };
enum { FMOD_OUTPUT_NONE = 2, FMOD_SYNCHRONOUS_UPDATE = 4, FMOD_LOAD_NONBLOCKING = 1, FMOD_MAXIMUM_DISTANCE_PROPERTY = 4 };

typedef struct { float x, y, z; } FmodVector;
typedef struct { FmodVector position, velocity, forward, up; } FmodAttributes;
typedef struct { uint32_t data1, data2; } FmodId;
typedef struct { uint32_t data1; uint16_t data2, data3; uint8_t data4[8]; } FmodGuid;
typedef struct {
    const char *name;
    FmodId id;
    float minimum, maximum, initial;
    int type;
    unsigned flags;
    FmodGuid guid;
} FmodParameter;
/* Decay time first and wet level last. */
typedef struct { float values[12]; } FmodReverb;

FMOD_EXPORT int FMOD_System_SetOutput(void *core, int output);
FMOD_EXPORT int FMOD_System_SetReverbProperties(void *core, int index, const FmodReverb *reverb);
FMOD_EXPORT int FMOD_System_GetReverbProperties(void *core, int index, FmodReverb *reverb);

FMOD_EXPORT int FMOD_Studio_System_Create(void **system, unsigned version);
FMOD_EXPORT int FMOD_Studio_System_Initialize(void *system, int channels, unsigned flags, unsigned core_flags, void *driver);
FMOD_EXPORT int FMOD_Studio_System_Update(void *system);
FMOD_EXPORT int FMOD_Studio_System_FlushCommands(void *system);
FMOD_EXPORT int FMOD_Studio_System_Release(void *system);
FMOD_EXPORT int FMOD_Studio_System_IsValid(void *system);
FMOD_EXPORT int FMOD_Studio_System_GetCoreSystem(void *system, void **core);
FMOD_EXPORT int FMOD_Studio_System_LoadBankFile(void *system, const char *path, unsigned flags, void **bank);
FMOD_EXPORT int FMOD_Studio_System_GetBankList(void *system, void **banks, int capacity, int *count);
FMOD_EXPORT int FMOD_Studio_System_GetEvent(void *system, const char *path, void **event);
FMOD_EXPORT int FMOD_Studio_System_GetParameterDescriptionList(void *system, FmodParameter *list, int capacity, int *count);
FMOD_EXPORT int FMOD_Studio_System_SetParameterByID(void *system, FmodId id, float value, int ignore_seek);
FMOD_EXPORT int FMOD_Studio_System_SetParametersByIDs(void *system, const FmodId *ids, float *values, int count, int ignore_seek);
FMOD_EXPORT int FMOD_Studio_System_GetParameterByName(void *system, const char *name, float *value, float *final_value);
FMOD_EXPORT int FMOD_Studio_System_SetNumListeners(void *system, int count);
FMOD_EXPORT int FMOD_Studio_System_GetNumListeners(void *system, int *count);
FMOD_EXPORT int FMOD_Studio_System_SetListenerAttributes(void *system, int index, const FmodAttributes *attributes, const FmodVector *attenuation);
FMOD_EXPORT int FMOD_Studio_System_GetListenerAttributes(void *system, int index, FmodAttributes *attributes, FmodVector *attenuation);
FMOD_EXPORT int FMOD_Studio_System_SetListenerWeight(void *system, int index, float weight);
FMOD_EXPORT int FMOD_Studio_System_GetListenerWeight(void *system, int index, float *weight);

FMOD_EXPORT int FMOD_Studio_Bank_IsValid(void *bank);
FMOD_EXPORT int FMOD_Studio_Bank_Unload(void *bank);
FMOD_EXPORT int FMOD_Studio_Bank_GetLoadingState(void *bank, int *state);
FMOD_EXPORT int FMOD_Studio_Bank_GetEventList(void *bank, void **events, int capacity, int *count);

FMOD_EXPORT int FMOD_Studio_EventDescription_IsValid(void *event);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetID(void *event, FmodGuid *id);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetPath(void *event, char *path, int size, int *needed);
FMOD_EXPORT int FMOD_Studio_EventDescription_Is3D(void *event, int *is_3d);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetMinMaxDistance(void *event, float *minimum, float *maximum);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetParameterDescriptionCount(void *event, int *count);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetParameterDescriptionByIndex(void *event, int index, FmodParameter *parameter);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetParameterDescriptionByName(void *event, const char *name, FmodParameter *parameter);
FMOD_EXPORT int FMOD_Studio_EventDescription_CreateInstance(void *event, void **instance);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetInstanceCount(void *event, int *count);
FMOD_EXPORT int FMOD_Studio_EventDescription_GetInstanceList(void *event, void **instances, int capacity, int *count);

FMOD_EXPORT int FMOD_Studio_EventInstance_IsValid(void *instance);
FMOD_EXPORT int FMOD_Studio_EventInstance_GetDescription(void *instance, void **event);
FMOD_EXPORT int FMOD_Studio_EventInstance_Start(void *instance);
FMOD_EXPORT int FMOD_Studio_EventInstance_Stop(void *instance, int mode);
FMOD_EXPORT int FMOD_Studio_EventInstance_Release(void *instance);
FMOD_EXPORT int FMOD_Studio_EventInstance_GetPlaybackState(void *instance, int *state);
FMOD_EXPORT int FMOD_Studio_EventInstance_IsVirtual(void *instance, int *is_virtual);
FMOD_EXPORT int FMOD_Studio_EventInstance_SetProperty(void *instance, int property, float value);
FMOD_EXPORT int FMOD_Studio_EventInstance_GetMinMaxDistance(void *instance, float *minimum, float *maximum);
FMOD_EXPORT int FMOD_Studio_EventInstance_Set3DAttributes(void *instance, FmodAttributes *attributes);
FMOD_EXPORT int FMOD_Studio_EventInstance_Get3DAttributes(void *instance, FmodAttributes *attributes);
FMOD_EXPORT int FMOD_Studio_EventInstance_SetReverbLevel(void *instance, int index, float level);
FMOD_EXPORT int FMOD_Studio_EventInstance_GetReverbLevel(void *instance, int index, float *level);
FMOD_EXPORT int FMOD_Studio_EventInstance_SetParameterByID(void *instance, FmodId id, float value, int ignore_seek);
FMOD_EXPORT int FMOD_Studio_EventInstance_SetParametersByIDs(void *instance, const FmodId *ids, float *values, int count, int ignore_seek);
FMOD_EXPORT int FMOD_Studio_EventInstance_SetParameterByName(void *instance, const char *name, float value, int ignore_seek);
FMOD_EXPORT int FMOD_Studio_EventInstance_GetParameterByID(void *instance, FmodId id, float *value, float *final_value);
FMOD_EXPORT int FMOD_Studio_EventInstance_GetParameterByName(void *instance, const char *name, float *value, float *final_value);

/* FMOD accepts only a header version of its own series. Null if this is neither 2.02 nor 2.03. */
static inline void *create_any_system(void) {
    static unsigned version = 0x20300;
    void *system = 0;
    if (FMOD_Studio_System_Create(&system, version)) FMOD_Studio_System_Create(&system, version = 0x20200);
    return system;
}

#ifdef __cplusplus
}
#endif
#endif
