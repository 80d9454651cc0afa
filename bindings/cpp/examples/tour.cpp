// An example of the C++ API: a sound behind a wall, which then slides away.
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "sonotrace.hpp"

#define EXPECT(condition) expect(static_cast<bool>(condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == SONO_OK)

static void expect(bool condition, const char* text, int line) {
    if (!condition) {
        std::printf("line %d: %s (%s)\n", line, text, sono_last_error());
        std::exit(1);
    }
}

template <class T>
static T expect_value(sono::Result<T> result) {
    EXPECT(result);
    return std::move(*result);
}

static bool is_near(double value, double expected, double tolerance) { return std::abs(value - expected) <= tolerance; }

constexpr uint32_t timeout_ms = 60000;

// A thin surface in the plane x = 0 that ends at z = 0.
static sono::Geometry create_wall(sono::WorldRef world) {
    SonoMaterialDef material_def = sono_material_preset(SONO_PRESET_CONCRETE);
    material_def.thickness = 0.2f;
    for (int band = 0; band < SONO_BANDS; band++) {
        material_def.absorption[band] = 0.1f;
        material_def.loss_db[band] = 30.0f + 10.0f * static_cast<float>(band);
    }
    const sono::Material material = expect_value(world.create_material(material_def));

    const SonoVector3F vertices[] = {{0, -50, -50}, {0, 50, -50}, {0, 50, 0}, {0, -50, 0}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    SonoMeshDef mesh_def = sono_mesh_def();
    mesh_def.vertices = vertices;
    mesh_def.vertex_count = 4;
    mesh_def.indices = indices;
    mesh_def.index_count = 6;
    const sono::Mesh mesh = expect_value(world.create_mesh(mesh_def));

    // Geometry keeps its mesh and its material, so their owners can be destroyed.
    SonoGeometryDef def = sono_geometry_def();
    def.mesh = mesh;
    def.material = material;
    def.user_id = 7;
    return expect_value(world.create_geometry(def));
}

static void check_direct_sound_and_path(sono::EmitterRef emitter, sono::ListenerRef listener) {
    const SonoPropagation propagation = expect_value(emitter.propagation(listener));
    EXPECT(propagation.status == SONO_STATUS_READY && propagation.occlusion == 1);
    EXPECT(is_near(propagation.wall_loss_db[1], 40, 0.1) && is_near(propagation.permeation, 0.5, 0.01));

    // Around the wall's edge: two 3-4-5 triangles.
    EXPECT(propagation.has_path && is_near(propagation.path_length, 10, 0.05) && is_near(propagation.bend_degrees, 106.26, 1));
    EXPECT(is_near(propagation.direction.x, -0.6, 0.01) && is_near(propagation.direction.z, 0.8, 0.01));
    SonoVector3D path[3];
    EXPECT(expect_value(emitter.path(listener, path, 3)) == 3 && is_near(path[1].z, 0, 0.05));
    EXPECT(propagation.gain[0] > propagation.gain[2] && propagation.gain[2] > 0);

    SonoWall wall{};
    SonoExplanationArrays arrays{};
    arrays.walls = &wall;
    arrays.wall_capacity = 1;
    const SonoExplanation explanation = expect_value(emitter.explain(listener, &arrays));
    EXPECT(explanation.wall_count == 1 && wall.user_id == 7 && explanation.path_count == 3);
}

static void check_reflections(sono::WorldRef world, sono::EmitterRef emitter, sono::ListenerRef listener) {
    SonoRays rays = expect_value(emitter.rays());
    rays.visualisation_ray_count = 32;
    rays.visualisation_bounce_count = 2;
    OK(emitter.set_rays(rays));
    SonoVector3F points[32 * 2];
    OK(emitter.set_visualisation_buffer(points, 32 * 2));
    OK(world.settle(timeout_ms));

    const SonoVisualisation point_cloud = expect_value(emitter.visualisation());
    EXPECT(point_cloud.count > 8 && point_cloud.count <= 16);  // Under half of the rays hit the wall.
    EXPECT(is_near(points[point_cloud.offset].x, 0, 0.02));
    OK(emitter.set_visualisation_buffer(nullptr, 0));  // Nothing is written after this returns.

    const SonoAmbience ambience = expect_value(listener.ambience());
    EXPECT(ambience.ready && ambience.occlusion_energy[1] > 0.9 && is_near(ambience.volume[1], 1, 0.001));
    const SonoReverb reverb = expect_value(listener.reverb());
    EXPECT(reverb.ready && reverb.decay_seconds[1] < 0.3);
}

int main() {
    EXPECT(sono::is_compatible());
    SonoWorldDef world_def = sono_world_def();
    world_def.budget_ms = 0;
    world_def.smoothing_seconds = 0;
    world_def.air_absorption = 0;
    const sono::World world = expect_value(sono::create_world(world_def));
    const sono::Geometry wall = create_wall(world);

    SonoListenerDef listener_def = sono_listener_def();
    listener_def.position = {3, 0, -4};
    const sono::Listener listener = expect_value(world.create_listener(listener_def));
    SonoEmitterDef emitter_def = sono_emitter_def();
    emitter_def.position = {-3, 0, -4};
    emitter_def.settings.occlusion_quality = SONO_QUALITY_ULTRA;
    const sono::Emitter emitter = expect_value(world.create_emitter(emitter_def));

    OK(world.settle(timeout_ms));  // For loading screens and tests.
    check_direct_sound_and_path(emitter, listener);
    check_reflections(world, emitter, listener);

    // A frame, in which the wall slides away.
    SonoTransform transform = sono_geometry_def().transform;
    transform.position.z = -20;
    OK(wall.set_transform(transform));
    OK(world.commit(1.0f / 60));
    OK(world.wait(timeout_ms));  // Games do not wait: they read the latest result.
    EXPECT(expect_value(emitter.propagation(listener)).occlusion == 0);

    std::puts("tour complete");
}
