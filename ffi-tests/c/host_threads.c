/* Four host threads call into one world at once, and then it is destroyed under them. */
#include <pthread.h>

#include "check.h"

#define THREADS 4

static SonoWorld world;
static SonoListener listener;

static void *play(void *argument) {
    double own = (double)(size_t)argument;
    for (uint32_t round = 0; round < 60; round++) {
        SonoGeometry wall = add_wall(world, round % 20 ? 2 : 40);
        SonoEmitter emitter = add_emitter(world, at(-3, own, -4));
        SonoPropagation heard;
        SonoStats stats;
        SonoLogEntry entry;
        OK(sono_listener_set_position(listener, at(3, 0.02 * round, -4)));
        OK(sono_emitter_trace(emitter, listener, &heard));
        OK(sono_world_commit(world, 1.0f / 60));
        if (round % 10 == 0) {
            OK(sono_world_settle(world, TIMEOUT_MS));
            OK(sono_emitter_get_propagation(emitter, listener, &heard));
            EXPECT(heard.status == SONO_STATUS_READY && heard.occlusion_state == SONO_OCCLUSION_BLOCKED);
        } else if (round % 3 == 0) {
            OK(sono_world_wait(world, TIMEOUT_MS));
        }
        OK(sono_world_get_stats(world, &stats));
        OK(sono_world_poll_log(world, &entry));
        EXPECT(stats.emitters >= 1 && stats.emitters <= THREADS && entry.kind != SONO_LOG_ERROR);
        OK(sono_emitter_destroy(emitter));
        OK(sono_geometry_destroy(wall));
    }
    return NULL;
}

static void *play_until_destroyed(void *argument) {
    SonoResult result = SONO_OK;
    for (int round = 0; result == SONO_OK; round++) {
        result = sono_listener_set_position(listener, at(3, round % 7, -4));
        if (result == SONO_OK) result = argument == NULL && round == 20 ? sono_world_destroy(world) : sono_world_settle(world, TIMEOUT_MS);
    }
    EXPECT(result == SONO_ERROR_INVALID_HANDLE);
    return NULL;
}

static void on_all_threads(void *(*work)(void *)) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) EXPECT(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
    for (size_t i = 0; i < THREADS; i++) EXPECT(pthread_join(threads[i], NULL) == 0);
}

int main(void) {
    world = make_world(2);
    listener = add_listener(world, at(3, 0, -4));
    on_all_threads(play);
    add_wall(world, 2);
    add_emitter(world, at(-3, 0, -4));
    on_all_threads(play_until_destroyed);
    return 0;
}
