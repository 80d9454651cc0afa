/* One sound behind the edge of a wall, with each kind of result checked against the geometry. */
#include "check.h"

int main(void) {
    EXPECT(sono_abi_version() == SONO_ABI_VERSION);
    SonoWorld world = make_world(1);
    SonoGeometry wall = add_wall(world, 1);
    SonoMaterialDef def = sono_material_preset(SONO_PRESET_CONCRETE);
    for (int band = 0; band < SONO_BANDS; band++) def.loss_db[band] = 30.0f + 10.0f * (float)band;
    SonoMaterial material;
    OK(sono_material_create(world, &def, &material));
    OK(sono_geometry_set_material(wall, material));
    SonoListener listener = add_listener(world, at(3, 0, -4));
    SonoEmitter emitter = add_emitter(world, at(-3, 0, -4));
    OK(sono_world_settle(world, TIMEOUT_MS));

    SonoPropagation heard;
    OK(sono_emitter_get_propagation(emitter, listener, &heard));
    EXPECT(heard.status == SONO_STATUS_READY && heard.occlusion == 1);
    NEAR(heard.wall_loss_db[1], 40, 0.01);
    NEAR(heard.permeation, 0.5, 0.001);

    SonoAmbience ambience;
    OK(sono_listener_get_ambience(listener, &ambience));
    NEAR(ambience.outdoor_share, 1, 0.001);

    SonoTransform away = sono_geometry_def().transform;
    away.position.z = -20;
    OK(sono_geometry_set_transform(wall, &away));
    for (int frame = 0; frame < 60; frame++) {
        OK(sono_world_commit(world, 1.0f / 60));
        OK(sono_world_wait(world, TIMEOUT_MS));
    }
    OK(sono_emitter_get_propagation(emitter, listener, &heard));
    EXPECT(heard.occlusion == 0 && heard.obstruction == 0);

    OK(sono_world_destroy(world));
    EXPECT(sono_emitter_destroy(emitter) == SONO_ERROR_INVALID_HANDLE);
    puts("tour complete");
    return 0;
}
