/* As an editor does: loads the library, plays, destroys the world in mid-trace and unloads at once, 100 times.
 * Threads and memory must return to where they were. The argument is the library's path. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "process.h"
#include "sonotrace.h"

#define EXPECT(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define CALL(function, ...) ((__typeof__(function) *)dlsym(library, #function))(__VA_ARGS__)

static void play(const char *path, uint32_t round) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    EXPECT(library != NULL);
    SonoWorldDef world_def = CALL(sono_world_def, );
    SonoGeometryDef room = CALL(sono_geometry_def, );
    SonoListenerDef listener_def = CALL(sono_listener_def, );
    SonoEmitterDef emitter_def = CALL(sono_emitter_def, );
    SonoWorld world;
    SonoGeometry geometry;
    SonoListener listener;
    SonoEmitter emitter;
    world_def.threads = 1 + round % 2;
    room.shape = SONO_SHAPE_SPHERE;
    room.radius = 4;
    EXPECT(CALL(sono_world_create, &world_def, &world) == SONO_OK);
    EXPECT(CALL(sono_geometry_create, world, &room, &geometry) == SONO_OK);
    EXPECT(CALL(sono_listener_create, world, &listener_def, &listener) == SONO_OK);
    for (emitter_def.position.x = 1; emitter_def.position.x < 40; emitter_def.position.x++) {
        EXPECT(CALL(sono_emitter_create, world, &emitter_def, &emitter) == SONO_OK);
    }
    EXPECT(CALL(sono_world_commit, world, 0.016f) == SONO_OK);
    if (round % 3 == 0) EXPECT(CALL(sono_world_wait, world, 300000) == SONO_OK);
    EXPECT(count_threads() >= 3);
    EXPECT(CALL(sono_world_destroy, world) == SONO_OK);
    EXPECT(dlclose(library) == 0);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    for (uint32_t round = 0; round < 10; round++) play(arguments[1], round);
    long bytes = heap_bytes();
    for (uint32_t round = 0; round < 100; round++) play(arguments[1], round);
    /* The kernel lists a joined thread for a moment longer. */
    for (int tries = 0; tries < 100000 && count_threads() > 1; tries++) sched_yield();
    EXPECT(count_threads() == 1);
    long grown = heap_bytes() - bytes;
    printf("%ld bytes a round\n", grown / 100);
    EXPECT(grown < 100 * 1024);
    return 0;
}
