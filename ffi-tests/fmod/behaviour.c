/* What the bridge assumes of FMOD. The same checks run against real FMOD and the stand-in, which keeps the two alike.
 * The arguments are the path of a 3D event with an Occlusion parameter of 0..1, and the banks to load. */
#include <math.h>
#include <string.h>

#include "scene.h"
#include "stand_in.h"

enum { LIST = 64 };

static int state_of(void *instance) {
    int state;
    OK(FMOD_Studio_EventInstance_GetPlaybackState(instance, &state));
    return state;
}

static float range_of(void *instance) {
    float nearest, farthest;
    OK(FMOD_Studio_EventInstance_GetMinMaxDistance(instance, &nearest, &farthest));
    return farthest;
}

static float occlusion_of(void *instance) {
    float value;
    OK(FMOD_Studio_EventInstance_GetParameterByName(instance, "OCCLUSION", &value, NULL));
    return value;
}

static int bank_count(void *system) {
    void *banks[LIST];
    int count;
    OK(FMOD_Studio_System_GetBankList(system, banks, LIST, &count));
    return count;
}

#define UPDATE_UNTIL(system, condition)                \
    for (int tries = 0; !(condition); tries++) {       \
        EXPECT(tries < 100000);                        \
        OK(FMOD_Studio_System_Update(system));         \
        OK(FMOD_Studio_System_FlushCommands(system)); \
    }

static void check_parameters(void *event, void *instance) {
    FmodParameter parameter;
    EXPECT(FMOD_Studio_EventDescription_GetParameterDescriptionByName(event, "none", &parameter) == FMOD_E_NOT_FOUND);
    OK(FMOD_Studio_EventDescription_GetParameterDescriptionByName(event, "occlusion", &parameter));
    OK(FMOD_Studio_EventInstance_SetParameterByID(instance, parameter.id, 3, 0));
    EXPECT(occlusion_of(instance) == 1);
    EXPECT(FMOD_Studio_EventInstance_SetParameterByID(instance, parameter.id, NAN, 0) == FMOD_E_INVALID_FLOAT);
    FmodId ids[33] = {parameter.id, {1, 2}};
    float values[33] = {0};
    EXPECT(FMOD_Studio_EventInstance_SetParametersByIDs(instance, ids, values, 2, 0) == FMOD_E_NOT_FOUND);
    EXPECT(FMOD_Studio_EventInstance_SetParametersByIDs(instance, ids, values, 33, 0) == FMOD_E_INVALID_PARAM);
    EXPECT(occlusion_of(instance) == 1);
    /* A value can be read back immediately, whoever set it. */
    OK(FMOD_Studio_EventInstance_SetParameterByName(instance, "Occlusion", 0.3f, 0));
    OK(FMOD_Studio_EventInstance_GetParameterByID(instance, parameter.id, values, NULL));
    EXPECT(values[0] == 0.3f);
    EXPECT(FMOD_Studio_EventInstance_GetParameterByID(instance, ids[1], values, NULL) == FMOD_E_NOT_FOUND);
    EXPECT(FMOD_Studio_EventInstance_SetParameterByName(instance, "none", 0, 0) == FMOD_E_NOT_FOUND);
    EXPECT(FMOD_Studio_EventInstance_SetReverbLevel(instance, 4, 1) == FMOD_E_INVALID_PARAM);
}

static void check_instances(void *system, void *event) {
    void *instance, *idle, *list[LIST];
    int count;
    float nearest, authored;
    OK(FMOD_Studio_EventDescription_GetMinMaxDistance(event, &nearest, &authored));
    OK(FMOD_Studio_EventDescription_CreateInstance(event, &instance));
    OK(FMOD_Studio_EventDescription_CreateInstance(event, &idle));
    EXPECT(state_of(instance) == FMOD_STOPPED && range_of(instance) == authored);
    check_parameters(event, instance);

    FmodAttributes set = {{1.2345678f, 2, 3}, {0, 0, 0}, {0, 0, 1}, {0, 1, 0}}, got;
    OK(FMOD_Studio_EventInstance_Set3DAttributes(instance, &set));
    OK(FMOD_Studio_EventInstance_Start(instance));
    OK(FMOD_Studio_EventInstance_Release(instance));
    OK(FMOD_Studio_EventInstance_Get3DAttributes(instance, &got));
    EXPECT(!memcmp(&set, &got, sizeof set) && state_of(instance) == FMOD_STARTING);
    OK(FMOD_Studio_EventDescription_GetInstanceList(event, list, LIST, &count));
    EXPECT(count == 2 && (list[0] == instance || list[1] == instance));
    OK(FMOD_Studio_EventDescription_GetInstanceList(event, list, 1, &count));
    EXPECT(count == 1);

    UPDATE_UNTIL(system, state_of(instance) == FMOD_PLAYING);
    EXPECT(range_of(instance) == authored && range_of(idle) == 0);
    OK(FMOD_Studio_EventInstance_Start(instance));
    /* A restart preserves parameter values. */
    EXPECT(state_of(instance) == FMOD_STARTING && occlusion_of(instance) == 0.3f);
    OK(FMOD_Studio_EventInstance_Stop(instance, 1));
    UPDATE_UNTIL(system, !FMOD_Studio_EventInstance_IsValid(instance));
    EXPECT(FMOD_Studio_EventInstance_SetReverbLevel(instance, 0, 1) == FMOD_E_INVALID_HANDLE);
    EXPECT(FMOD_Studio_EventInstance_IsValid(event) && !FMOD_Studio_EventInstance_IsValid(system));
}

static void check_listeners(void *system) {
    FmodAttributes set = {{5, 0, 0}, {0, 0, 0}, {0, 0, 1}, {0, 1, 0}}, got;
    FmodVector attenuation = {7, 0, 0}, found;
    OK(FMOD_Studio_System_SetListenerAttributes(system, 0, &set, &attenuation));
    OK(FMOD_Studio_System_GetListenerAttributes(system, 0, &got, &found));
    EXPECT(got.position.x == 5 && found.x == 7);
    OK(FMOD_Studio_System_SetListenerAttributes(system, 0, &set, NULL));
    OK(FMOD_Studio_System_GetListenerAttributes(system, 0, &got, &found));
    EXPECT(found.x == 5);
    EXPECT(FMOD_Studio_System_GetListenerAttributes(system, 1, &got, &found) == FMOD_E_INVALID_PARAM);
}

int main(int count, char **arguments) {
    void *system = create_any_system(), *core, *event, *banks[LIST], *list[LIST];
    int found, state = FMOD_LOADING;
    EXPECT(count > 2 && count < LIST);
    OK(FMOD_Studio_System_GetCoreSystem(system, &core));
    OK(FMOD_System_SetOutput(core, FMOD_OUTPUT_NONE));
    OK(FMOD_Studio_System_Initialize(system, 64, 0, 0, NULL));
    for (int i = 2; i < count; i++) {
        OK(FMOD_Studio_System_LoadBankFile(system, arguments[i], FMOD_LOAD_NONBLOCKING, &banks[i]));
        EXPECT(bank_count(system) == i - 2);
        EXPECT(FMOD_Studio_Bank_GetEventList(banks[i], list, LIST, &found) == FMOD_E_NOT_READY);
        UPDATE_UNTIL(system, !FMOD_Studio_Bank_GetLoadingState(banks[i], &state) && state == FMOD_LOADED);
    }
    OK(FMOD_Studio_System_GetBankList(system, list, 1, &found));
    EXPECT(found == 1);
    OK(FMOD_Studio_System_GetEvent(system, arguments[1], &event));
    check_instances(system, event);
    check_listeners(system);

    for (int i = 2; i < count; i++) OK(FMOD_Studio_Bank_Unload(banks[i]));
    EXPECT(bank_count(system) == count - 2 && FMOD_Studio_EventDescription_IsValid(event));
    UPDATE_UNTIL(system, bank_count(system) == 0);
    EXPECT(!FMOD_Studio_EventDescription_IsValid(event));

#ifdef STAND_IN
    stand_in_allow_calls_after_release(1);
#endif
    OK(FMOD_Studio_System_Release(system));
    EXPECT(!FMOD_Studio_System_IsValid(system));
    return 0;
}
