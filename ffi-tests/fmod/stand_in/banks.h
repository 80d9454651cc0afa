/* The stand-in's banks and event descriptions. */

static const char STANDARD_PARAMETERS[] =
    "param Occlusion 0 1 0\nparam Obstruction 0 1 0\nparam Permeation 0 1 1\nparam Energy 0 1 1\n"
    "param GainLow -80 0 0\nparam GainMid -80 0 0\nparam GainHigh -80 0 0\nparam ReverbSend -80 0 0\n";

static int add_parameter(Object *owner, const char *line, unsigned flags) {
    static uint32_t last_id;
    Parameter p = {.id = {++last_id, 0x5eed}, .first_heard = NAN};
    int fields = sscanf(line, "%*s %63s %f %f %f %u %f", p.name, &p.minimum, &p.maximum, &p.initial, &p.flags, &p.seek_per_second);
    if (fields < 4 || !owner || owner->parameter_count == MAX_PARAMETERS) return 0;
    p.flags |= flags;
    p.value = p.final_value = p.initial;
    owner->parameters[owner->parameter_count++] = p;
    return 1;
}

static int parse_bank(Object *bank, Object *event, const char *text) {
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "\n");
        char line[256], word[16], space[4];
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        if (sscanf(line, "%15s", word) != 1) continue;
        int ok = 0;
        if (!strcmp(word, "event")) {
            event = new_object(bank->system, EVENT, bank);
            ok = sscanf(line, "%*s %127s %3s %f", event->path, space, &event->max_distance) == 3;
            event->is_3d = ok && !strcmp(space, "3d");
        }
        if (!strcmp(word, "param")) ok = add_parameter(event, line, 0);
        if (!strcmp(word, "global")) ok = add_parameter(bank->system->objects[0], line, FMOD_GLOBAL);
        if (!strcmp(word, "standard")) ok = parse_bank(bank, event, STANDARD_PARAMETERS);
        if (!ok) return 0;
    }
    return 1;
}

static void free_with_children(Object *object) {
    object->kind = FREE;
    for (int i = 0; i < object->system->object_count; i++) {
        Object *child = object->system->objects[i];
        if (child->kind != FREE && child->parent == object) free_with_children(child);
    }
}

/* Without `text`, the file was missing: a load that does not block reports that only later. */
static int load_bank(void *handle, const char *text, unsigned flags, void **out) {
    ENTER(system, handle, SYSTEM);
    int blocks = !(flags & FMOD_LOAD_NONBLOCKING);
    if (!text && blocks) return leave(FMOD_E_FILE_NOT_FOUND);
    Object *bank = new_object(system->system, BANK, NULL);
    bank->state = !text ? FMOD_LOAD_FAILED : blocks ? FMOD_LOADED : FMOD_LOADING;
    bank->unlisted = !blocks;
    if (text && !parse_bank(bank, NULL, text)) {
        free_with_children(bank);
        return leave(FMOD_E_FORMAT);
    }
    *out = bank->handle;
    return leave(0);
}

int FMOD_Studio_System_LoadBankFile(void *system, const char *path, unsigned flags, void **bank) {
    char text[16384];
    FILE *file = fopen(path, "rb");
    if (!file) return load_bank(system, NULL, flags, bank);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return load_bank(system, text, flags, bank);
}

int FMOD_Studio_Bank_IsValid(void *bank) { return is_valid(bank, BANK, __func__); }

/* The bank and its events stay valid until the next update. */
int FMOD_Studio_Bank_Unload(void *handle) {
    ENTER(bank, handle, BANK);
    bank->state = FMOD_UNLOADING;
    return leave(0);
}

int FMOD_Studio_Bank_GetLoadingState(void *handle, int *state) {
    ENTER(bank, handle, BANK);
    *state = bank->state;
    return leave(bank->state == FMOD_LOAD_FAILED ? FMOD_E_FILE_NOT_FOUND : 0);
}

int FMOD_Studio_Bank_GetEventList(void *handle, void **events, int capacity, int *count) {
    ENTER(bank, handle, BANK);
    if (bank->state != FMOD_LOADED) return leave(FMOD_E_NOT_READY);
    if (!events) return leave(FMOD_E_INVALID_PARAM);
    return leave_with_children(bank->system, EVENT, bank, events, capacity, count);
}

int FMOD_Studio_EventDescription_IsValid(void *event) { return is_valid(event, EVENT, __func__); }

int FMOD_Studio_EventDescription_GetID(void *handle, FmodGuid *id) {
    ENTER(event, handle, EVENT);
    *id = (FmodGuid){(uint32_t)(uintptr_t)handle, 0, 0, {0}};
    return leave(0);
}

/* The path "?" stands for a project whose strings bank is not loaded. */
int FMOD_Studio_EventDescription_GetPath(void *handle, char *path, int size, int *needed) {
    ENTER(event, handle, EVENT);
    if (!strcmp(event->path, "?")) return leave(FMOD_E_NOT_FOUND);
    int length = snprintf(path, (size_t)size, "%s", event->path) + 1;
    if (needed) *needed = length;
    return leave(path && length > size ? FMOD_E_TRUNCATED : 0);
}

int FMOD_Studio_EventDescription_Is3D(void *handle, int *is_3d) {
    ENTER(event, handle, EVENT);
    *is_3d = event->is_3d;
    return leave(0);
}

static int leave_with_distances(float farthest, float *minimum, float *maximum) {
    if (minimum) *minimum = farthest > 0 ? 1.0f : 0.0f;
    if (maximum) *maximum = farthest;
    return leave(0);
}

int FMOD_Studio_EventDescription_GetMinMaxDistance(void *handle, float *minimum, float *maximum) {
    ENTER(event, handle, EVENT);
    return leave_with_distances(event->max_distance, minimum, maximum);
}

int FMOD_Studio_EventDescription_GetParameterDescriptionCount(void *handle, int *count) {
    ENTER(event, handle, EVENT);
    *count = event->parameter_count;
    return leave(0);
}

int FMOD_Studio_EventDescription_GetParameterDescriptionByIndex(void *handle, int index, FmodParameter *parameter) {
    ENTER(event, handle, EVENT);
    event->system->lookups++;
    if (index < 0 || index >= event->parameter_count) return leave(FMOD_E_INVALID_PARAM);
    *parameter = describe(&event->parameters[index]);
    return leave(0);
}

int FMOD_Studio_EventDescription_GetParameterDescriptionByName(void *handle, const char *name, FmodParameter *parameter) {
    ENTER(event, handle, EVENT);
    event->system->lookups++;
    Parameter *found = parameter_named(event, name);
    if (found) *parameter = describe(found);
    return leave(found ? 0 : FMOD_E_NOT_FOUND);
}

int FMOD_Studio_EventDescription_GetInstanceCount(void *handle, int *count) {
    ENTER(event, handle, EVENT);
    return leave_with_children(event->system, INSTANCE, event, NULL, MAX_OBJECTS, count);
}

int FMOD_Studio_EventDescription_GetInstanceList(void *handle, void **instances, int capacity, int *count) {
    ENTER(event, handle, EVENT);
    if (!instances) return leave(FMOD_E_INVALID_PARAM);
    return leave_with_children(event->system, INSTANCE, event, instances, capacity, count);
}
