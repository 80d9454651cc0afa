/* Meshes come and go while the world traces, and worlds are destroyed in the middle of their work. */
#include "check.h"

int main(void) {
    SonoWorld world = make_world(2);
    SonoListener listener = add_listener(world, at(3, 0, -4));
    SonoEmitter emitter = add_emitter(world, at(-3, 0, -4));
    SonoGeometry walls[4];
    for (uint32_t step = 0; step < 120; step++) {
        if (step >= 4) OK(sono_geometry_destroy(walls[step % 4]));
        walls[step % 4] = add_wall(world, step % 9 == 0 ? 60 : 1 + step % 5);
        OK(sono_emitter_set_position(emitter, at(-3, step * 0.05, -4)));
        OK(sono_world_commit(world, 1.0f / 60));
        if (step % 3 == 0) OK(sono_world_wait(world, TIMEOUT_MS));
    }
    OK(sono_world_settle(world, TIMEOUT_MS));
    SonoPropagation heard;
    OK(sono_emitter_get_propagation(emitter, listener, &heard));
    /* The four sheets lie in one plane, so they are one wall. */
    NEAR(heard.wall_loss_db[1], sono_material_def().loss_db[1], 0.01);
    OK(sono_world_destroy(world));

    for (uint32_t round = 0; round < 12; round++) {
        world = make_world(1 + round % 3);
        add_wall(world, round % 2 ? 120 : 1);
        listener = add_listener(world, at(3, 0, -4));
        for (int i = 0; i < 200; i++) add_emitter(world, at(-3, i * 0.1, -4));
        SonoResult settled = sono_world_settle(world, round / 4);
        EXPECT(settled == SONO_OK || settled == SONO_ERROR_TIMEOUT);
        OK(sono_world_destroy(world));
        EXPECT(sono_world_destroy(world) == SONO_ERROR_INVALID_HANDLE);
        EXPECT(sono_listener_destroy(listener) == SONO_ERROR_INVALID_HANDLE);
    }
    return 0;
}
