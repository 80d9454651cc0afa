/* A million frames, or four and a half hours at 60 Hz, at the defaults: the listener walks 25 km down a street whose
 * walls stream in and out, a door swings, and FMOD plays one-shots. Frames come far faster than updates, as they do
 * when the background thread is starved. Memory and threads must stay flat. */
#include "../c/check.h"
#include "process.h"
#include "stand_in.h"

#define FRAMES 1000000
#define FRAMES_A_WALL 800
#define STEP 0.025

static SonoGeometry stream_wall(SonoWorld world, int index) {
    SonoGeometryDef def = sono_geometry_def();
    SonoMaterialDef material = sono_material_preset((SonoPreset)index % SONO_PRESET_COUNT);
    OK(sono_material_create(world, &material, &def.material));
    def.mesh = make_wall_mesh(world, index % 16 ? 2 : 30);
    def.transform.position = at(0, 0, index * FRAMES_A_WALL * STEP);
    def.transform.scale = (SonoVector3F){1, 0.06f, 0.35f};
    SonoGeometry wall;
    OK(sono_geometry_create(world, &def, &wall));
    OK(sono_mesh_destroy(def.mesh));
    OK(sono_material_destroy(def.material));
    return wall;
}

int main(void) {
    SonoWorld world = make_world(1);
    SonoFmodDef fmod = sono_fmod_def();
    fmod.studio_system = stand_in_create_system();
    OK(sono_fmod_attach(world, &fmod));
    SonoGeometryDef door_def = sono_geometry_def();
    door_def.shape = SONO_SHAPE_BOX;
    SonoGeometry door, walls[4];
    OK(sono_geometry_create(world, &door_def, &door));
    for (int i = 0; i < 4; i++) walls[i] = stream_wall(world, i);

    void *shots[8] = {0};
    long most_bytes[2] = {0};
    int muffled = 0, threads = count_threads();
    for (int frame = 0; frame < FRAMES; frame++) {
        double z = frame * STEP;
        stand_in_move_listener(fmod.studio_system, 0, 3, 0, (float)z);
        if (frame % FRAMES_A_WALL == 0 && frame > 0) {
            int index = frame / FRAMES_A_WALL + 3;
            OK(sono_geometry_destroy(walls[index % 4]));
            walls[index % 4] = stream_wall(world, index);
        }
        if (frame % 30 == 0) {
            void **shot = &shots[frame / 30 % 8];
            if (*shot) {
                muffled += stand_in_value(*shot, "Occlusion") > 0.5f;
                FMOD_Studio_EventInstance_Stop(*shot, 1);
            }
            *shot = stand_in_play_one_shot(fmod.studio_system, "event:/Sound", -3, 0, (float)z + 6);
        }
        door_def.transform.position = at(1.5, sin(frame * 0.05), z + 2);
        OK(sono_geometry_set_transform(door, &door_def.transform));
        OK(sono_world_commit(world, 1.0f / 60));
        FMOD_Studio_System_Update(fmod.studio_system);
        if (frame % 100 == 0) OK(sono_world_wait(world, TIMEOUT_MS));
        if (frame % 1000 == 0) {
            long bytes = heap_bytes(), *most = &most_bytes[frame >= FRAMES / 4];
            *most = bytes > *most ? bytes : *most;
        }
    }
    printf("most memory: %ld KB in the first quarter, %ld KB after it; %d one-shots muffled\n", most_bytes[0] / 1024, most_bytes[1] / 1024, muffled);
    printf("%d threads, then %d; %d calls to FMOD failed\n", threads, count_threads(), (int)stand_in_errors());
    EXPECT(most_bytes[1] < most_bytes[0] + most_bytes[0] / 4);
    EXPECT(count_threads() == threads && muffled > FRAMES / 30 / 2 );
    /* An event can end between the background thread's check and its write, and FMOD then refuses that write. */
    EXPECT(stand_in_errors() < FRAMES / 30 / 200);
    OK(sono_world_destroy(world));
    return 0;
}
