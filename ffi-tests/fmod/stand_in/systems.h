/* The stand-in's Studio and Core systems. One handle serves as both. */

int FMOD_Studio_System_Create(void **out, unsigned version) {
    static int created;
    (void)version;
    lock();
    calls++;
    System *system = &systems[created++ % SYSTEMS];
    for (int tries = 1; system->objects; tries++) {
        if (tries == SYSTEMS) die(__func__, "was called with eight systems alive");
        system = &systems[created++ % SYSTEMS];
    }
    *system = (System){.creator = this_thread(), .listener_count = 1};
    for (int i = 0; i < MAX_LISTENERS; i++) {
        system->listeners[i].attributes = AT_ORIGIN;
        system->listeners[i].weight = 1;
    }
    for (int i = 0; i < REVERBS; i++) system->reverbs[i] = (FmodReverb){{[0] = 1000, [11] = -80}};
    *out = new_object(system, SYSTEM, NULL)->handle;
    return leave(0);
}

int FMOD_Studio_System_Initialize(void *handle, int channels, unsigned flags, unsigned core_flags, void *driver) {
    (void)channels, (void)core_flags, (void)driver;
    ENTER(system, handle, SYSTEM);
    system->system->synchronous = (flags & FMOD_SYNCHRONOUS_UPDATE) != 0;
    return leave(0);
}

int FMOD_Studio_System_Update(void *handle) {
    ENTER(system, handle, SYSTEM);
    for (int i = 0; i < system->system->object_count; i++) {
        Object *object = system->system->objects[i];
        if (object->kind == INSTANCE || object->kind == SYSTEM) update_instance(object);
        if (object->kind == BANK && object->state == FMOD_LOADING && !object->unlisted) object->state = FMOD_LOADED;
        object->unlisted = 0;
        if (object->kind == BANK && object->state == FMOD_UNLOADING) free_with_children(object);
    }
    return leave(0);
}

/* A bank that loads without blocking is listed after one update, and loaded after two. */
int FMOD_Studio_System_FlushCommands(void *system) {
    FMOD_Studio_System_Update(system);
    return FMOD_Studio_System_Update(system);
}

int FMOD_Studio_System_Release(void *handle) {
    ENTER(object, handle, SYSTEM);
    System *system = object->system;
    for (int i = 0; i < system->object_count; i++) free(system->objects[i]);
    free(system->objects);
    *system = (System){.released = 1};
    return leave(0);
}

int FMOD_Studio_System_IsValid(void *system) { return is_valid(system, SYSTEM, __func__); }

int FMOD_Studio_System_GetCoreSystem(void *handle, void **core) {
    ENTER(system, handle, SYSTEM);
    *core = handle;
    return leave(0);
}

int FMOD_Studio_System_GetBankList(void *handle, void **banks, int capacity, int *count) {
    ENTER(system, handle, SYSTEM);
    if (!banks) return leave(FMOD_E_INVALID_PARAM);
    return leave_with_children(system->system, BANK, NULL, banks, capacity, count);
}

int FMOD_Studio_System_GetEvent(void *handle, const char *path, void **out) {
    ENTER(system, handle, SYSTEM);
    for (int i = 0; i < system->system->object_count; i++) {
        Object *event = system->system->objects[i];
        if (event->kind != EVENT || event->parent->state != FMOD_LOADED || !same_name(event->path, path)) continue;
        *out = event->handle;
        return leave(0);
    }
    return leave(FMOD_E_NOT_FOUND);
}

int FMOD_Studio_System_GetParameterDescriptionList(void *handle, FmodParameter *list, int capacity, int *count) {
    ENTER(system, handle, SYSTEM);
    if (!list || capacity <= 0) return leave(FMOD_E_INVALID_PARAM);
    for (*count = 0; *count < capacity && *count < system->parameter_count; ++*count)
        list[*count] = describe(&system->parameters[*count]);
    return leave(0);
}

int FMOD_Studio_System_SetParameterByID(void *system, FmodId id, float value, int ignore_seek) {
    return set_parameters(system, SYSTEM, &id, &value, 1, ignore_seek);
}

int FMOD_Studio_System_SetParametersByIDs(void *system, const FmodId *ids, float *values, int count, int ignore_seek) {
    return set_parameters(system, SYSTEM, ids, values, count, ignore_seek);
}

int FMOD_Studio_System_GetParameterByName(void *system, const char *name, float *value, float *final_value) {
    return get_parameter(system, SYSTEM, name, value, final_value);
}

int FMOD_Studio_System_SetNumListeners(void *handle, int count) {
    ENTER(system, handle, SYSTEM);
    if (count < 1 || count > MAX_LISTENERS) return leave(FMOD_E_INVALID_PARAM);
    system->system->listener_count = count;
    return leave(0);
}

int FMOD_Studio_System_GetNumListeners(void *handle, int *count) {
    ENTER(system, handle, SYSTEM);
    *count = system->system->listener_count;
    return leave(0);
}

#define ENTER_LISTENER(system, handle, index) \
    ENTER(system, handle, SYSTEM);            \
    if (index < 0 || index >= system->system->listener_count) return leave(FMOD_E_INVALID_PARAM)

int FMOD_Studio_System_SetListenerAttributes(void *handle, int index, const FmodAttributes *attributes, const FmodVector *attenuation) {
    ENTER_LISTENER(system, handle, index);
    system->system->listeners[index].attributes = *attributes;
    system->system->listeners[index].attenuation = attenuation ? *attenuation : attributes->position;
    return leave(0);
}

int FMOD_Studio_System_GetListenerAttributes(void *handle, int index, FmodAttributes *attributes, FmodVector *attenuation) {
    ENTER_LISTENER(system, handle, index);
    *attributes = system->system->listeners[index].attributes;
    if (attenuation) *attenuation = system->system->listeners[index].attenuation;
    return leave(0);
}

int FMOD_Studio_System_SetListenerWeight(void *handle, int index, float weight) {
    ENTER_LISTENER(system, handle, index);
    system->system->listeners[index].weight = weight;
    return leave(0);
}

int FMOD_Studio_System_GetListenerWeight(void *handle, int index, float *weight) {
    ENTER_LISTENER(system, handle, index);
    *weight = system->system->listeners[index].weight;
    return leave(0);
}

int FMOD_System_SetOutput(void *core, int output) {
    (void)output;
    ENTER(system, core, SYSTEM);
    return leave(0);
}

int FMOD_System_SetReverbProperties(void *core, int index, const FmodReverb *reverb) {
    ENTER(system, core, SYSTEM);
    if (index < 0 || index >= REVERBS) return leave(FMOD_E_REVERB_INSTANCE);
    for (int i = 0; reverb && i < 12; i++)
        if (!isfinite(reverb->values[i])) return leave(FMOD_E_INVALID_FLOAT);
    if (reverb) system->system->reverbs[index] = *reverb;
    return leave(0);
}

int FMOD_System_GetReverbProperties(void *core, int index, FmodReverb *reverb) {
    ENTER(system, core, SYSTEM);
    if (index < 0 || index >= REVERBS) return leave(FMOD_E_REVERB_INSTANCE);
    *reverb = system->system->reverbs[index];
    return leave(0);
}
