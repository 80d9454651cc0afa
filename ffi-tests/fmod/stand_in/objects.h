/* The stand-in's objects, handles and lock. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static SRWLOCK mutex = SRWLOCK_INIT;
static void lock(void) { AcquireSRWLockExclusive(&mutex); }
static void unlock(void) { ReleaseSRWLockExclusive(&mutex); }
static void nap(void) { Sleep(1); }
static uintptr_t this_thread(void) { return GetCurrentThreadId(); }
#else
#include <pthread.h>
#include <time.h>
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }
static void nap(void) { nanosleep(&(struct timespec){0, 200000}, NULL); }
static uintptr_t this_thread(void) { return (uintptr_t)pthread_self(); }
#endif

/* FMOD's handles become valid again, for something else, eight systems later. */
enum { SYSTEMS = 8, MAX_PARAMETERS = 16, MAX_LISTENERS = 8, REVERBS = 4, MAX_OBJECTS = 0x10000 };
typedef enum { FREE, SYSTEM, BANK, EVENT, INSTANCE } Kind;

typedef struct {
    char name[64];
    FmodId id;
    float minimum, maximum, initial, seek_per_second;
    unsigned flags;
    float value, final_value, first_heard;
} Parameter;

typedef struct Object {
    Kind kind;
    void *handle;
    struct System *system;
    struct Object *parent; /* an event's bank, or an instance's event */
    int state;             /* a bank's loading state, or an instance's playback state */
    int parameter_count, writes;
    Parameter parameters[MAX_PARAMETERS]; /* for the system, the global ones */
    char path[128];
    int is_3d, is_virtual, released, updated, unlisted;
    float max_distance, max_distance_override;
    FmodAttributes attributes;
    float reverb_levels[REVERBS];
} Object;

typedef struct System {
    int released, synchronous, background_writes, lookups;
    uintptr_t creator;
    int object_count;
    Object **objects; /* the first is the system itself */
    int listener_count;
    struct { FmodAttributes attributes; FmodVector attenuation; float weight; } listeners[MAX_LISTENERS];
    FmodReverb reverbs[REVERBS];
} System;

static System systems[SYSTEMS];
static int64_t calls, errors;
static int holding, held, calls_after_release_allowed;
static const FmodAttributes AT_ORIGIN = {{0, 0, 0}, {0, 0, 0}, {0, 0, 1}, {0, 1, 0}};

static void die(const char *function, const char *fault) {
    fprintf(stderr, "FMOD stand-in: %s %s\n", function, fault);
    abort();
}

/* A handle is a small number: the system in bits 28..31, a generation in 16..27 and an index below. */
static Object *new_object(System *system, Kind kind, Object *parent) {
    int index = 0;
    while (index < system->object_count && system->objects[index]->kind != FREE) index++;
    if (index == system->object_count) {
        if (index == MAX_OBJECTS) die(__func__, "ran out of handles");
        system->objects = realloc(system->objects, sizeof(Object *) * (size_t)++system->object_count);
        system->objects[index] = calloc(1, sizeof(Object));
    }
    Object *object = system->objects[index];
    uintptr_t generation = (((uintptr_t)object->handle >> 16) + 1) & 0xfff;
    uintptr_t handle = (uintptr_t)(system - systems + 1) << 28 | generation << 16 | (uintptr_t)index;
    *object = (Object){.kind = kind, .handle = (void *)handle, .system = system, .parent = parent};
    return object;
}

static System *system_of(void *handle) {
    uintptr_t slot = ((uintptr_t)handle >> 28) - 1;
    return slot < SYSTEMS ? &systems[slot] : NULL;
}

static Object *find(void *handle) {
    System *system = system_of(handle);
    int index = (int)((uintptr_t)handle & 0xffff);
    if (!system || index >= system->object_count) return NULL;
    Object *object = system->objects[index];
    return object->kind != FREE && object->handle == handle ? object : NULL;
}

/* Starts an FMOD call. The lock is held until `leave`. */
static Object *enter(void *handle, Kind kind, const char *function) {
    lock();
    calls++;
    System *system = system_of(handle);
    if (system && system->released && !calls_after_release_allowed)
        die(function, "was called during or after System_Release");
    if (system && system->synchronous && system->creator != this_thread())
        die(function, "was called from a second thread on a synchronous system");
    Object *object = find(handle);
    return object && object->kind == kind ? object : NULL;
}

static int leave(int result) {
    errors += result != 0;
    unlock();
    return result;
}

#define ENTER(name, handle, kind)                 \
    Object *name = enter(handle, kind, __func__); \
    if (!name) return leave(find(handle) ? FMOD_E_INVALID_PARAM : FMOD_E_INVALID_HANDLE)

/* Unlike every other call, a failed IsValid fires no error callback. It does not check the handle's type,
 * but for refusing a system as anything else. */
static int is_valid(void *handle, Kind kind, const char *function) {
    int valid = enter(handle, kind, function) || (find(handle) && find(handle)->kind != SYSTEM);
    unlock();
    return valid;
}

/* Lists a system's objects of one kind and parent, and ends the call. Without `list`, counts them. */
static int leave_with_children(System *system, Kind kind, Object *parent, void **list, int capacity, int *count) {
    int found = 0;
    for (int i = 0; i < system->object_count && found < capacity; i++) {
        Object *object = system->objects[i];
        if (object->kind != kind || object->parent != parent || object->unlisted) continue;
        if (list) list[found] = object->handle;
        found++;
    }
    if (count) *count = found;
    return leave(0);
}

static int same_name(const char *a, const char *b) {
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) a++, b++;
    return !*a && !*b;
}

static Parameter *parameter_named(Object *object, const char *name) {
    for (int i = 0; object && i < object->parameter_count; i++)
        if (same_name(object->parameters[i].name, name)) return &object->parameters[i];
    return NULL;
}

static Parameter *find_parameter_by_id(Object *object, FmodId id) {
    for (int i = 0; i < object->parameter_count; i++)
        if (!memcmp(&object->parameters[i].id, &id, sizeof id)) return &object->parameters[i];
    return NULL;
}

static FmodParameter describe(const Parameter *p) {
    return (FmodParameter){p->name, p->id, p->minimum, p->maximum, p->initial, 0, p->flags, {0, 0, 0, {0}}};
}

static int leave_with_values(const Parameter *parameter, float *value, float *final_value) {
    if (!parameter) return leave(FMOD_E_NOT_FOUND);
    if (value) *value = parameter->value;
    if (final_value) *final_value = parameter->final_value;
    return leave(0);
}

static int get_parameter(void *handle, Kind kind, const char *name, float *value, float *final_value) {
    ENTER(object, handle, kind);
    return leave_with_values(parameter_named(object, name), value, final_value);
}

static void wait_while_held(void *handle) {
    lock();
    System *system = system_of(handle);
    while (holding && system && system->creator != this_thread()) {
        held++;
        unlock();
        nap();
        lock();
        held--;
    }
    unlock();
}

/* One bad id or value, and none is applied. */
static int set_parameters(void *handle, Kind kind, const FmodId *ids, const float *values, int count, int ignore_seek) {
    wait_while_held(handle);
    ENTER(object, handle, kind);
    Parameter *found[32];
    if (count < 0 || count > 32) return leave(FMOD_E_INVALID_PARAM);
    for (int i = 0; i < count; i++) {
        found[i] = find_parameter_by_id(object, ids[i]);
        if (!isfinite(values[i])) return leave(FMOD_E_INVALID_FLOAT);
        if (!found[i]) return leave(FMOD_E_NOT_FOUND);
        unsigned refused = FMOD_READ_ONLY | FMOD_AUTOMATIC | (kind == INSTANCE ? FMOD_GLOBAL : 0);
        if (found[i]->flags & refused) return leave(FMOD_E_INVALID_PARAM);
    }
    for (int i = 0; i < count; i++) {
        Parameter *p = found[i];
        p->value = values[i] < p->minimum ? p->minimum : values[i] > p->maximum ? p->maximum : values[i];
        if (p->flags & FMOD_DISCRETE) p->value = (float)(int)p->value;
        if (ignore_seek) p->final_value = p->value;
    }
    object->system->objects[0]->writes++;
    object->writes += kind == INSTANCE;
    object->system->background_writes += object->system->creator != this_thread();
    return leave(0);
}
