/* What tests use to drive and watch the stand-in. */

static const char DEFAULT_BANK[] =
    "global AmbienceVolume 0 1 1\nglobal AmbienceMuffle 0 1 0\nglobal Outdoors 0 1 1\n"
    "global ReverbDecay 0.1 20 0.1\nglobal ReverbWet -80 0 -80\n"
    "event event:/Sound 3d 100\nstandard\nevent event:/Plain 3d 100\nevent event:/Music 2d 0\nstandard\n";

#define MUST(call) \
    if (call) die(__func__, "failed in " #call)

static Object *lock_object(void *handle) {
    lock();
    Object *object = find(handle);
    if (!object) die("a stand_in_ function", "was given a handle that is not valid");
    return object;
}

#define RETURN_UNLOCKED(type, expression) \
    type result = (expression);           \
    unlock();                             \
    return result

void *stand_in_load_bank(void *system, const char *text) {
    void *bank = NULL;
    MUST(load_bank(system, text, 0, &bank));
    return bank;
}

void *stand_in_create_system(void) {
    void *system = NULL;
    MUST(FMOD_Studio_System_Create(&system, 0));
    stand_in_load_bank(system, DEFAULT_BANK);
    return system;
}

static FmodAttributes attributes_at(float x, float y, float z) {
    FmodAttributes attributes = AT_ORIGIN;
    attributes.position = (FmodVector){x, y, z};
    return attributes;
}

void stand_in_move_instance(void *instance, float x, float y, float z) {
    FmodAttributes attributes = attributes_at(x, y, z);
    MUST(FMOD_Studio_EventInstance_Set3DAttributes(instance, &attributes));
}

void stand_in_move_listener(void *system, int index, float x, float y, float z) {
    FmodAttributes attributes = attributes_at(x, y, z);
    MUST(FMOD_Studio_System_SetListenerAttributes(system, index, &attributes, NULL));
}

void *stand_in_create_instance(void *system, const char *path, float x, float y, float z) {
    void *event = NULL, *instance = NULL;
    MUST(FMOD_Studio_System_GetEvent(system, path, &event));
    MUST(FMOD_Studio_EventDescription_CreateInstance(event, &instance));
    stand_in_move_instance(instance, x, y, z);
    return instance;
}

void *stand_in_play_one_shot(void *system, const char *path, float x, float y, float z) {
    void *instance = stand_in_create_instance(system, path, x, y, z);
    MUST(FMOD_Studio_EventInstance_Start(instance));
    MUST(FMOD_Studio_EventInstance_Release(instance));
    return instance;
}

void stand_in_set_virtual(void *instance, int is_virtual) {
    lock_object(instance)->is_virtual = is_virtual;
    unlock();
}

float stand_in_value(void *handle, const char *name) {
    Parameter *parameter = parameter_named(lock_object(handle), name);
    RETURN_UNLOCKED(float, parameter ? parameter->value : NAN);
}

float stand_in_first_heard(void *instance, const char *name) {
    Parameter *parameter = parameter_named(lock_object(instance), name);
    RETURN_UNLOCKED(float, parameter ? parameter->first_heard : NAN);
}

int stand_in_writes(void *handle) { RETURN_UNLOCKED(int, lock_object(handle)->writes); }
int stand_in_background_writes(void *system) { RETURN_UNLOCKED(int, lock_object(system)->system->background_writes); }
int stand_in_lookups(void *system) { RETURN_UNLOCKED(int, lock_object(system)->system->lookups); }
int64_t stand_in_calls(void) { RETURN_UNLOCKED(int64_t, (lock(), calls)); }
int64_t stand_in_errors(void) { RETURN_UNLOCKED(int64_t, (lock(), errors)); }
int stand_in_held_writes(void) { RETURN_UNLOCKED(int, (lock(), held)); }

void stand_in_hold_background_writes(int on) {
    lock();
    holding = on;
    unlock();
}

void stand_in_allow_calls_after_release(int on) {
    lock();
    calls_after_release_allowed = on;
    unlock();
}
