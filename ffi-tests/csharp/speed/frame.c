/* The game thread's share of a frame, in C. Frame.cs makes the same calls. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "sonotrace.h"

#define OK(call) \
    if ((call) != SONO_OK) puts(sono_last_error()), exit(1)

enum { WARM_FRAMES = 200, FRAMES = 600, MOST_EMITTERS = 4096 };

static SonoEmitter emitters[MOST_EMITTERS];
static SonoVector3D positions[MOST_EMITTERS];
static SonoPropagation results[MOST_EMITTERS];

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) { return *(const double *)a < *(const double *)b ? -1 : 1; }

static double median_frame(uint32_t count, bool in_arrays) {
    SonoWorldDef world_def = sono_world_def();
    SonoEmitterDef emitter_def = sono_emitter_def();
    SonoListenerDef listener_def = sono_listener_def();
    SonoWorld world;
    SonoListener listener;
    OK(sono_world_create(&world_def, &world));
    OK(sono_listener_create(world, &listener_def, &listener));
    for (uint32_t i = 0; i < count; i++) OK(sono_emitter_create(world, &emitter_def, &emitters[i]));
    double times[FRAMES];
    for (int frame = -WARM_FRAMES; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < count; i++) positions[i] = (SonoVector3D){i % 64, frame * 0.025, i / 64};
        double start = microseconds();
        if (in_arrays) OK(sono_emitter_set_positions(world, emitters, positions, count));
        for (uint32_t i = 0; !in_arrays && i < count; i++) OK(sono_emitter_set_position(emitters[i], positions[i]));
        OK(sono_world_commit(world, 1.0f / 60));
        if (in_arrays) OK(sono_listener_get_propagations(listener, emitters, results, count));
        for (uint32_t i = 0; !in_arrays && i < count; i++) OK(sono_emitter_get_propagation(emitters[i], listener, &results[i]));
        if (frame >= 0) times[frame] = microseconds() - start;
        OK(sono_world_wait(world, 60000));
    }
    OK(sono_world_destroy(world));
    qsort(times, FRAMES, sizeof *times, ascending);
    return times[FRAMES / 2];
}

int main(void) {
    for (int in_arrays = 1; in_arrays >= 0; in_arrays--)
        for (int size = 0; size < 3; size++) printf("%10.1f", median_frame((uint32_t[]){1, 256, MOST_EMITTERS}[size], in_arrays));
    puts("");
    return 0;
}
