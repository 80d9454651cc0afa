/* What the misuse program, which tests/safety/misuse.rs writes from the header, stands on: a world at rest, handles
 * that are bad in each way, and a valid value for every type and plain argument. A new one fails to compile until it
 * is added here. */
#include <string.h>

#include "../c/check.h"
#include "stand_in.h"

typedef struct {
    SonoWorld SonoWorld;
    SonoMaterial SonoMaterial;
    SonoMesh SonoMesh;
    SonoGeometry SonoGeometry;
    SonoListener SonoListener;
    SonoEmitter SonoEmitter;
} Handles;

/* Stale ones were destroyed in the good world, foreign ones live in another, and gone ones died with theirs. */
static Handles good, stale, foreign, gone;
static void *fmod_system, *fmod_instance;
static const char *capture_path;
static SonoStats before;
static int failures, calls;

static const SonoVector3F corners[] = {{0, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint32_t corner_indices[] = {0, 1, 2};
static const float heights[4];
static SonoVector3F painted[8];
static SonoLine lines[4];
static SonoWall walls[4];
static SonoVector3D bends[4];

static SonoMeshDef valid_SonoMeshDef(void) {
    SonoMeshDef def = sono_mesh_def();
    def.vertices = corners, def.vertex_count = 3, def.indices = corner_indices, def.index_count = 3;
    def.materials = &good.SonoMaterial, def.material_count = good.SonoMaterial.id != 0;
    return def;
}

static SonoHeightfieldDef valid_SonoHeightfieldDef(void) {
    SonoHeightfieldDef def = sono_heightfield_def();
    def.heights = heights, def.columns = def.rows = 2, def.materials = &good.SonoMaterial, def.material_count = 1;
    return def;
}

static SonoGeometryDef valid_SonoGeometryDef(void) {
    SonoGeometryDef def = sono_geometry_def();
    def.mesh = good.SonoMesh;
    return def;
}

static SonoFormulaDef valid_SonoFormulaDef(void) {
    SonoFormulaDef def = sono_formula_def();
    def.kind = SONO_FORMULA_CURVES;
    return def;
}

static SonoFmodDef valid_SonoFmodDef(void) {
    SonoFmodDef def = sono_fmod_def();
    def.studio_system = fmod_system;
    return def;
}

#define valid_SonoWorldDef() sono_world_def()
#define valid_SonoMaterialDef() sono_material_def()
#define valid_SonoListenerDef() sono_listener_def()
#define valid_SonoEmitterDef() sono_emitter_def()
#define valid_SonoEmitterSettings() sono_emitter_def().settings
#define valid_SonoRays() sono_listener_def().rays
#define valid_SonoTransform() sono_geometry_def().transform
#define valid_SonoMatrix() ((SonoMatrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})
#define valid_SonoVector3D() at(1, 2, 3)
#define valid_SonoVisualisationArrays() ((SonoVisualisationArrays){.points = painted, .capacity = 8})
#define valid_SonoExplanationArrays() \
    ((SonoExplanationArrays){.lines = lines, .walls = walls, .path = bends, .line_capacity = 4, .wall_capacity = 4, .path_capacity = 4})
#define valid_SonoFmodSettings() sono_fmod_def().settings
#define valid_SonoFmodMapping() sono_fmod_mapping(SONO_FMOD_OCCLUSION)
#define valid_SonoFmodOutput() SONO_FMOD_OCCLUSION
#define valid_SonoPropagation() ((SonoPropagation){.status = SONO_STATUS_READY})
#define valid_SonoAmbience() ((SonoAmbience){.ready = true})
#define valid_SonoReverb() ((SonoReverb){.ready = true})
#define valid_count() 1
#define valid_capacity() 8
#define valid_index() 0
#define valid_dt() 0.01f
#define valid_timeout_ms() TIMEOUT_MS
#define valid_enabled() false
#define valid_layers() 2
#define valid_layer_mask() 2
#define valid_owner() 5
#define valid_name() "M_Brick"
#define valid_path() capture_path
#define valid_event_instance() fmod_instance

static void populate(Handles *made) {
    SonoMaterialDef material = sono_material_def();
    SonoMeshDef mesh = valid_SonoMeshDef();
    mesh.material_count = 0;
    OK(sono_material_create(made->SonoWorld, &material, &made->SonoMaterial));
    OK(sono_mesh_create(made->SonoWorld, &mesh, &made->SonoMesh));
    made->SonoGeometry = add_wall(made->SonoWorld, 1);
    made->SonoListener = add_listener(made->SonoWorld, at(3, 0, 4));
    made->SonoEmitter = add_emitter(made->SonoWorld, at(5, 0, 4));
}

static SonoStats after_a_frame(void) {
    SonoStats stats;
    OK(sono_world_commit(good.SonoWorld, 0.01f));
    OK(sono_world_wait(good.SonoWorld, TIMEOUT_MS));
    OK(sono_world_get_stats(good.SonoWorld, &stats));
    return stats;
}

/* Puts the world in a state in which `function` can succeed. */
static void set_up(const char *function) {
    gone.SonoWorld = make_world(1);
    populate(&gone);
    OK(sono_world_destroy(gone.SonoWorld));
    good.SonoWorld = stale.SonoWorld = make_world(1);
    populate(&stale);
    OK(sono_material_destroy(stale.SonoMaterial));
    OK(sono_mesh_destroy(stale.SonoMesh));
    OK(sono_geometry_destroy(stale.SonoGeometry));
    OK(sono_listener_destroy(stale.SonoListener));
    OK(sono_emitter_destroy(stale.SonoEmitter));
    stale.SonoWorld = gone.SonoWorld;
    populate(&good);
    foreign.SonoWorld = make_world(1);
    populate(&foreign);

    fmod_system = stand_in_create_system();
    fmod_instance = stand_in_create_instance(fmod_system, "event:/Sound", 5, 0, 4);
    if (strcmp(function, "sono_fmod_attach") != 0) {
        SonoFmodDef fmod = valid_SonoFmodDef();
        OK(sono_fmod_attach(good.SonoWorld, &fmod));
        OK(sono_emitter_bind_event(good.SonoEmitter, fmod_instance));
    }
    if (strcmp(function, "sono_fmod_get_listener") == 0) OK(sono_listener_follow_fmod(good.SonoListener, 0));
    if (strcmp(function, "sono_world_stop_capture") == 0) OK(sono_world_start_capture(good.SonoWorld, capture_path));
    OK(sono_world_settle(good.SonoWorld, TIMEOUT_MS));
    for (int frame = 0; frame < 3 || !before.at_rest; frame++) before = after_a_frame();
}

static void tear_down(void) {
    /* The call under test may have been the one that destroys it. */
    sono_world_destroy(good.SonoWorld);
    OK(sono_world_destroy(foreign.SonoWorld));
    EXPECT(FMOD_Studio_System_Release(fmod_system) == 0);
}

static void fail(const char *what, const char *why) {
    printf("%s: %s (%s)\n", what, why, sono_last_error());
    failures++;
}

/* A world at rest runs no update unless something was staged, so equal statistics show that nothing was. */
static void refused(const char *what, SonoResult result, SonoResult expected, const char *culprit) {
    calls++;
    if (result != expected) fail(what, result == SONO_OK ? "accepted" : "the wrong error");
    else if (!strstr(sono_last_error(), culprit)) fail(what, "the error does not name the argument");
    SonoStats now = after_a_frame();
    if (result != SONO_OK && memcmp(&now, &before, sizeof now) != 0) fail(what, "the world changed");
    for (before = now; !before.at_rest;) before = after_a_frame();
}

static void accepted(const char *what, SonoResult result) {
    calls++;
    if (result != SONO_OK) fail(what, "refused");
}

/* The functions that cannot fail give, for an unknown value, something that the next call refuses. */
static void unknown_presets_are_refused(void) {
    set_up("");
    SonoWorldDef world = sono_world_def();
    world.space = sono_space_preset(UINT32_MAX);
    SonoMaterialDef material = sono_material_preset(SONO_PRESET_COUNT);
    SonoFmodMapping mapping = sono_fmod_mapping(SONO_FMOD_OUTPUT_COUNT);
    refused("sono_space_preset", sono_world_create(&world, &gone.SonoWorld), SONO_ERROR_INVALID_ARGUMENT, "space");
    refused("sono_material_preset", sono_material_set_def(good.SonoMaterial, &material), SONO_ERROR_INVALID_ARGUMENT, "preset");
    refused("sono_fmod_mapping", sono_fmod_set_mapping(good.SonoWorld, 0, &mapping), SONO_ERROR_INVALID_ARGUMENT, "mapping");
    EXPECT(sono_material_preset_name(SONO_PRESET_COUNT) == NULL && sono_fmod_output_name(UINT32_MAX) == NULL);
    tear_down();
}
