/* The stand-in's event instances. */

int FMOD_Studio_EventDescription_CreateInstance(void *handle, void **out) {
    ENTER(event, handle, EVENT);
    Object *instance = new_object(event->system, INSTANCE, event);
    instance->state = FMOD_STOPPED;
    instance->attributes = AT_ORIGIN;
    instance->max_distance = instance->max_distance_override = event->max_distance;
    instance->parameter_count = event->parameter_count;
    memcpy(instance->parameters, event->parameters, sizeof event->parameters);
    *out = instance->handle;
    return leave(0);
}

/* One System_Update, which stands for a sixtieth of a second. */
static void update_instance(Object *instance) {
    for (int i = 0; i < instance->parameter_count; i++) {
        Parameter *p = &instance->parameters[i];
        float gap = p->value - p->final_value, step = p->seek_per_second / 60;
        if (step > 0 && gap > step) p->final_value += step;
        else if (step > 0 && gap < -step) p->final_value -= step;
        else p->final_value = p->value;
        if (instance->state == FMOD_STARTING) p->first_heard = p->final_value;
    }
    if (instance->state == FMOD_STARTING) instance->state = FMOD_PLAYING;
    if (instance->state == FMOD_STOPPING) instance->state = FMOD_STOPPED;
    if (instance->state == FMOD_PLAYING) instance->max_distance = instance->max_distance_override;
    /* An instance that meets its first update unstarted reports no distances until it plays. */
    if (instance->state == FMOD_STOPPED && !instance->updated) instance->max_distance = 0;
    instance->updated = 1;
    if (instance->state == FMOD_STOPPED && instance->released) instance->kind = FREE;
}

int FMOD_Studio_EventInstance_IsValid(void *instance) { return is_valid(instance, INSTANCE, __func__); }

int FMOD_Studio_EventInstance_GetDescription(void *handle, void **event) {
    ENTER(instance, handle, INSTANCE);
    *event = instance->parent->handle;
    return leave(0);
}

int FMOD_Studio_EventInstance_Start(void *handle) {
    ENTER(instance, handle, INSTANCE);
    instance->state = FMOD_STARTING;
    return leave(0);
}

int FMOD_Studio_EventInstance_Stop(void *handle, int mode) {
    (void)mode;
    ENTER(instance, handle, INSTANCE);
    if (instance->state != FMOD_STOPPED) instance->state = FMOD_STOPPING;
    return leave(0);
}

int FMOD_Studio_EventInstance_Release(void *handle) {
    ENTER(instance, handle, INSTANCE);
    instance->released = 1;
    return leave(0);
}

int FMOD_Studio_EventInstance_GetPlaybackState(void *handle, int *state) {
    ENTER(instance, handle, INSTANCE);
    *state = instance->state;
    return leave(0);
}

int FMOD_Studio_EventInstance_IsVirtual(void *handle, int *is_virtual) {
    ENTER(instance, handle, INSTANCE);
    *is_virtual = instance->is_virtual;
    return leave(0);
}

/* After the instance's first update, a new distance shows only from the next update in which it plays. */
int FMOD_Studio_EventInstance_SetProperty(void *handle, int property, float value) {
    ENTER(instance, handle, INSTANCE);
    if (property == FMOD_MAXIMUM_DISTANCE_PROPERTY) {
        instance->max_distance_override = value < 0 ? instance->parent->max_distance : value;
        if (!instance->updated) instance->max_distance = instance->max_distance_override;
    }
    return leave(0);
}

int FMOD_Studio_EventInstance_GetMinMaxDistance(void *handle, float *minimum, float *maximum) {
    ENTER(instance, handle, INSTANCE);
    return leave_with_distances(instance->max_distance, minimum, maximum);
}

int FMOD_Studio_EventInstance_Set3DAttributes(void *handle, FmodAttributes *attributes) {
    ENTER(instance, handle, INSTANCE);
    FmodVector p = attributes->position, f = attributes->forward;
    if (!isfinite(p.x) || !isfinite(p.y) || !isfinite(p.z)) return leave(FMOD_E_INVALID_FLOAT);
    if (f.x == 0 && f.y == 0 && f.z == 0) return leave(FMOD_E_INVALID_PARAM);
    instance->attributes = *attributes;
    return leave(0);
}

int FMOD_Studio_EventInstance_Get3DAttributes(void *handle, FmodAttributes *attributes) {
    ENTER(instance, handle, INSTANCE);
    *attributes = instance->attributes;
    return leave(0);
}

int FMOD_Studio_EventInstance_SetReverbLevel(void *handle, int index, float level) {
    ENTER(instance, handle, INSTANCE);
    if (index < 0 || index >= REVERBS) return leave(FMOD_E_INVALID_PARAM);
    if (!isfinite(level)) return leave(FMOD_E_INVALID_FLOAT);
    instance->reverb_levels[index] = level;
    return leave(0);
}

int FMOD_Studio_EventInstance_GetReverbLevel(void *handle, int index, float *level) {
    ENTER(instance, handle, INSTANCE);
    if (index < 0 || index >= REVERBS) return leave(FMOD_E_INVALID_PARAM);
    *level = instance->reverb_levels[index];
    return leave(0);
}

int FMOD_Studio_EventInstance_SetParameterByID(void *instance, FmodId id, float value, int ignore_seek) {
    return set_parameters(instance, INSTANCE, &id, &value, 1, ignore_seek);
}

int FMOD_Studio_EventInstance_SetParametersByIDs(void *instance, const FmodId *ids, float *values, int count, int ignore_seek) {
    return set_parameters(instance, INSTANCE, ids, values, count, ignore_seek);
}

int FMOD_Studio_EventInstance_SetParameterByName(void *handle, const char *name, float value, int ignore_seek) {
    lock();
    Parameter *parameter = parameter_named(find(handle), name);
    FmodId id = parameter ? parameter->id : (FmodId){0, 0};
    unlock();
    return set_parameters(handle, INSTANCE, &id, &value, 1, ignore_seek);
}

int FMOD_Studio_EventInstance_GetParameterByID(void *handle, FmodId id, float *value, float *final_value) {
    ENTER(instance, handle, INSTANCE);
    return leave_with_values(find_parameter_by_id(instance, id), value, final_value);
}

int FMOD_Studio_EventInstance_GetParameterByName(void *instance, const char *name, float *value, float *final_value) {
    return get_parameter(instance, INSTANCE, name, value, final_value);
}
