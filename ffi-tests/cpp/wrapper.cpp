// The C++ wrapper against the library and the FMOD mock.
#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

#include "check.hpp"

// <windows.h> defines these two, and a host may include it first.
#define min(a, b) min_is_a_macro
#define max(a, b) max_is_a_macro
#include "sonotrace/body.hpp"
#include "sonotrace/presets.hpp"
#include "stand_in.h"

template <class... Owners>
constexpr bool is_move_only = ((std::is_nothrow_move_constructible_v<Owners> && std::is_nothrow_move_assignable_v<Owners> &&
                             !std::is_copy_constructible_v<Owners> && !std::is_copy_assignable_v<Owners> &&
                             sizeof(Owners) == sizeof(uint64_t)) && ...);
static_assert(is_move_only<sono::World, sono::Material, sono::Mesh, sono::Geometry, sono::Listener, sono::Emitter>);

static SonoMatrix make_translation(double x, double y, double z) {
    SonoMatrix matrix = sono::identity_matrix;
    matrix.position = {x, y, z};
    return matrix;
}

// A wall 0.2 m thick in the plane x = 0.
static SonoGeometryDef make_wall_def() {
    SonoGeometryDef def = sono_geometry_def();
    def.shape = SONO_SHAPE_BOX;
    def.size = {0.2f, 10, 10};
    return def;
}

// A listener and an emitter on either side of the origin.
struct Scene {
    Scene() {
        SonoWorldDef def = sono_world_def();
        def.budget_ms = def.smoothing_seconds = def.air_absorption = 0;
        world = expect_value(sono::create_world(def));
        listener = expect_value(world.create_listener(sono_listener_def()));
        emitter = expect_value(world.create_emitter(sono_emitter_def()));
        CHECK_OK(listener.teleport({3, 0, 0}));
        CHECK_OK(emitter.teleport({-3, 0, 0}));
    }

    SonoPropagation get_propagation() const {
        CHECK_OK(world.settle(60000));
        return expect_value(emitter.propagation(listener));
    }

    SonoWall get_first_wall() const {
        get_propagation();
        SonoWall wall{};
        const SonoExplanationArrays arrays{nullptr, &wall, nullptr, 0, 1, 0, {}};
        CHECK(expect_value(emitter.explain(listener, &arrays)).wall_count > 0);
        return wall;
    }

    SonoStats stats() const { return expect_value(world.stats()); }

    sono::World world;
    sono::Listener listener;
    sono::Emitter emitter;
};

TEST(owners_destroy_once_and_can_outlive_their_world) {
    Scene scene;
    const sono::EmitterRef first = scene.emitter;
    sono::Emitter moved = std::move(scene.emitter);
    CHECK(!scene.emitter && moved && first.settings());
    sono::Emitter& same = moved;
    moved = std::move(same);
    CHECK(first.settings());

    moved = expect_value(scene.world.create_emitter(sono_emitter_def()));
    CHECK(first.settings().code == SONO_ERROR_INVALID_HANDLE);
    const sono::EmitterRef released = expect_value(scene.world.create_emitter(sono_emitter_def())).release();
    CHECK(released.settings() && scene.stats().emitters == 2);

    scene.world.reset();
    CHECK(moved.set_position({}) == SONO_ERROR_INVALID_HANDLE);
}

TEST(a_failure_gives_its_code_and_a_null_value) {
    Scene scene;
    const sono::Result<sono::Mesh> mesh = scene.world.create_mesh(SonoMeshDef{});
    CHECK(!mesh && mesh.code == SONO_ERROR_INVALID_ARGUMENT && !*mesh && std::strstr(sono_last_error(), "sono_mesh_def()"));
    CHECK(sono::WorldRef().drain_log([](const SonoLogEntry&) { CHECK(false); }) == SONO_ERROR_INVALID_HANDLE);
}

TEST(geometry_can_be_changed_in_every_way) {
    Scene scene;
    const sono::Geometry wall = expect_value(scene.world.create_geometry(make_wall_def()));
    const sono::Material material = expect_value(scene.world.create_material(sono_material_def()));
    SonoMaterialDef def = expect_value(material.def());
    def.thickness = 0.2f;
    def.loss_db[1] = 17;
    CHECK_OK(material.set_def(def));
    CHECK_OK(wall.set_material(material));
    CHECK_NEAR(scene.get_propagation().wall_loss_db[1], 17, 0.01);

    CHECK(wall.set_enabled(false) == SONO_OK && scene.get_propagation().occlusion == 0);
    CHECK(wall.set_enabled(true) == SONO_OK && scene.get_propagation().occlusion == 1);
    CHECK(wall.set_layers(2) == SONO_OK && scene.listener.set_filter(1, 0) == SONO_OK && scene.get_propagation().occlusion == 0);
    CHECK(scene.listener.set_filter(2, 9) == SONO_OK && scene.get_propagation().occlusion == 1);
    CHECK(wall.set_owner(9) == SONO_OK && scene.get_propagation().occlusion == 0);
}

TEST(arrays_move_and_read_many_at_once) {
    Scene scene;
    const sono::Geometry wall = expect_value(scene.world.create_geometry(make_wall_def()));
    const sono::Emitter second = expect_value(scene.world.create_emitter(sono_emitter_def()));
    const SonoEmitter emitters[] = {scene.emitter, second};
    const SonoVector3D positions[] = {{-1, 0, 0}, {-7, 0, 0}};
    const SonoGeometry geometries[] = {wall};
    SonoTransform transform = make_wall_def().transform;
    transform.position.x = -4;
    CHECK_OK(scene.world.set_positions(emitters, positions, 2));
    CHECK_OK(scene.world.set_transforms(geometries, &transform, 1));
    scene.get_propagation();
    SonoPropagation results[2];
    CHECK_OK(scene.listener.propagations(emitters, results, 2));
    CHECK(results[0].distance == 4 && results[0].occlusion == 0 && results[1].distance == 10 && results[1].occlusion == 1);
}

TEST(fmod_hears_bound_and_found_events_from_their_first_sample) {
    void* system = stand_in_create_system();
    Scene scene;
    const sono::Geometry wall = expect_value(scene.world.create_geometry(make_wall_def()));
    const sono::FmodLink fmod = scene.world.fmod();
    SonoFmodDef def = sono_fmod_def();
    def.studio_system = system;
    CHECK_OK(fmod.attach(def));
    scene.get_propagation();

    void* bound = stand_in_create_instance(system, "event:/Sound", -3, 0, 0);
    CHECK_OK(scene.emitter.bind_event(bound));
    FMOD_Studio_EventInstance_Start(bound);
    void* one_shot = stand_in_play_one_shot(system, "event:/Sound", -2, 0, 0);
    CHECK_OK(scene.world.commit(1.0f / 60));
    FMOD_Studio_System_Update(system);
    CHECK(stand_in_first_heard(bound, "Occlusion") == 1 && stand_in_first_heard(one_shot, "Occlusion") == 1);
    CHECK(expect_value(fmod.find_emitter(bound)).handle().id == scene.emitter.handle().id && expect_value(fmod.events(nullptr, nullptr, 0)) == 2);

    const SonoPropagation propagation = scene.get_propagation();
    CHECK_NEAR(stand_in_value(bound, "GainMid"), expect_value(sono::fmod_output_values(&propagation))[SONO_FMOD_GAIN_MID], 0.1);

    CHECK_OK(wall.set_matrix(make_translation(0, 50, 0)));
    scene.get_propagation();
    CHECK(stand_in_value(one_shot, "Occlusion") == 0);
    CHECK(expect_value(expect_value(fmod.find_emitter(one_shot)).propagation(scene.listener)).distance == 5);

    SonoFmodMapping inverted = sono_fmod_mapping(SONO_FMOD_OCCLUSION);
    inverted.invert = true;
    CHECK_OK(scene.emitter.set_fmod_mapping(SONO_FMOD_OCCLUSION, &inverted));
    scene.get_propagation();
    CHECK(stand_in_value(bound, "Occlusion") == 1 && stand_in_value(one_shot, "Occlusion") == 0);

    CHECK_OK(fmod.detach());
    FMOD_Studio_System_Release(system);
    scene.get_propagation();
    CHECK(stand_in_errors() == 0);
}

TEST(a_body_keeps_shear_and_the_instances_that_stay) {
    Scene scene;
    sono::Body body(scene.world, {{make_wall_def(), nullptr, make_translation(1, 0, 0)}});
    const SonoMatrix sheared{{2, 0, 0}, {0.5, 1, 0}, {0, 0, 1}, {0, -1, 0}};
    CHECK_OK(body.place(&sheared, 1));
    // The line passes the body at y = 1, so x = 2 × (1 ± 0.1) + 0.5.
    CHECK_NEAR(scene.get_first_wall().entry.x, 2.7, 0.001);
    CHECK_NEAR(scene.get_first_wall().exit.x, 2.3, 0.001);

    const SonoMatrix transforms[] = {make_translation(0, 50, 0), make_translation(0, 90, 0), make_translation(0, 0, 0)};
    CHECK_OK(body.place(transforms, 3));
    const SonoGeometry before = scene.get_first_wall().geometry;
    CHECK_OK(body.place(transforms + 1, 2));
    CHECK(scene.get_first_wall().geometry.id == before.id && scene.stats().geometries == 2);
    body = {};
    CHECK(scene.get_propagation().occlusion == 0);
}

TEST(a_rejected_instance_is_reported_once_and_omitted) {
    Scene scene;
    sono::Body body(scene.world, {{make_wall_def(), nullptr, sono::identity_matrix}});
    SonoMatrix transforms[] = {make_translation(NAN, 0, 0), make_translation(0, 50, 0)};
    CHECK(body.place(transforms, 2) == SONO_ERROR_INVALID_ARGUMENT);
    CHECK(body.place(transforms, 2) == SONO_OK && scene.get_propagation().occlusion == 0 && scene.stats().geometries == 1);
    transforms[0] = make_translation(0, 0, 0);
    CHECK(body.place(transforms, 2) == SONO_OK && scene.get_propagation().occlusion == 1);
}

TEST(a_cached_mesh_lasts_while_it_is_used) {
    Scene scene;
    const std::vector<SonoVector3F> corners = {{-1, -2, -2}, {-1, 6, -2}, {-1, -2, 6}, {3, -2, -2}};
    std::vector<uint32_t> indices = {0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3};
    sono::wind_outwards(corners, indices);
    int created_count = 0;
    const auto make = [&] {
        SonoMeshDef def = sono_mesh_def();
        def.vertices = corners.data();
        def.vertex_count = 4;
        def.indices = indices.data();
        def.index_count = 12;
        return ++created_count, scene.world.create_mesh(def);
    };
    sono::MeshCache cache;
    sono::Body body(scene.world, {{sono_geometry_def(), expect_value(cache.find_or_make({1}, make)), sono::identity_matrix}});
    CHECK_OK(body.place(&sono::identity_matrix, 1));
    // The slanted face is x = 3 − (y + z + 4) / 2, so the line is inside from x = 1 to −1.
    CHECK_NEAR(scene.get_first_wall().thickness, 2, 0.001);

    for (uint64_t key = 2; key < 200; key++) {
        expect_value(cache.find_or_make({key}, make));
    }
    CHECK(expect_value(expect_value(cache.find_or_make({1}, make))->is_built()) && created_count == 199 && scene.stats().meshes == 1);
    body = {};
    CHECK(scene.stats().meshes == 0);
}

TEST(instances_are_updated_by_index) {
    Scene scene;
    sono::Body body(scene.world, {{make_wall_def(), nullptr, sono::identity_matrix}});
    CHECK_OK(body.set_instance(0, make_translation(0, 50, 0)));
    CHECK_OK(body.set_instance(2, sono::identity_matrix));
    const SonoGeometry wall = scene.get_first_wall().geometry;
    CHECK(body.instance_count() == 3 && !body.has_instance(1) && scene.stats().geometries == 2);

    body.relocate_instance(2, 0);
    CHECK(body.is_instance_at(0, sono::identity_matrix) && !body.has_instance(2));
    CHECK(scene.get_first_wall().geometry.id == wall.id && scene.stats().geometries == 1);
    body.truncate_instances(1);
    CHECK(body.instance_count() == 1 && scene.get_propagation().occlusion == 1);
    body.clear_instance(0);
    CHECK(scene.get_propagation().occlusion == 0 && scene.stats().geometries == 0);
}

TEST(material_names_follow_the_librarys_rule) {
    const std::pair<const char*, SonoPreset> expected_presets[] = {
        {"PM_Concrete", SONO_PRESET_CONCRETE},         {"CONCRETE", SONO_PRESET_CONCRETE},
        {"PMGlass", SONO_PRESET_GLASS},                {"old bricks.001", SONO_PRESET_BRICK},
        {"M_WaterTank_Steel", SONO_PRESET_STEEL},      {"Plywood2", SONO_PRESET_PLYWOOD},
        {"Plasterboard", SONO_PRESET_PLASTERBOARD},    {"AcousticPanel", SONO_PRESET_ACOUSTIC_PANEL},
        {"Böden_Stone", SONO_PRESET_STONE},
    };
    for (const auto& [name, preset] : expected_presets) {
        CHECK(sono::preset_named_in(name) == preset);
    }
    for (const char* name : {"", "DefaultPhysicalMaterial", "PM_Projectile", "Outdoor", "Tileable", "M_Decal_Brick"}) {
        CHECK(!sono::preset_named_in(name));
    }
    CHECK(expect_value(sono::match_material_name("M_Decal_Brick")).kind == SONO_NAME_MATCH_EXCLUDED);
    CHECK(sono::match_material_name(nullptr).code == SONO_ERROR_INVALID_ARGUMENT);
}

int main() { run_tests(); }
