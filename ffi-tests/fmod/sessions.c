/* Attach, play, detach and release, a thousand times, as pressing Play in an editor does. The background
 * thread is left busy each time, and the stand-in aborts if it calls FMOD during or after the release. */
#include "scene.h"
#include "stand_in.h"

enum { SESSIONS = 1000, SHOTS = 8 };

int main(void) {
    SonoGeometry wall;
    SonoWorld worlds[2] = {create_world_with_wall(&wall), create_world_with_wall(&wall)};
    SonoEmitterDef emitter_def = sono_emitter_def();
    emitter_def.position.z = 4;
    SonoEmitter emitter;
    OK(sono_emitter_create(worlds[1], &emitter_def, &emitter));
    int background_writes = 0;

    for (int session = 0; session < SESSIONS; session++) {
        SonoFmodDef def = sono_fmod_def();
        def.studio_system = stand_in_create_system();
        def.settings.drive_reverb = session % 2;
        def.settings.apparent_position = session % 3 == 0;
        for (int i = 0; i < 2; i++) OK(sono_fmod_attach(worlds[i], &def));

        void *shots[SHOTS];
        for (int i = 0; i < SHOTS; i++) shots[i] = stand_in_play_one_shot(def.studio_system, "event:/Sound", (float)i, 0, 4);
        for (int frame = 0; frame < 5; frame++) {
            for (int i = 0; i < 2; i++) OK(sono_world_commit(worlds[i], FRAME));
            OK(FMOD_Studio_System_Update(def.studio_system));
            EXPECT(stand_in_first_heard(shots[0], "Occlusion") == 1);
            /* Some sessions let the writer get going, whatever the scheduler does. */
            if (session % 4 == 0 && frame < 3) OK(sono_world_wait(worlds[0], TIMEOUT_MS));
            for (int i = 0; i < SHOTS; i++) stand_in_move_instance(shots[i], (float)i, 0, frame % 2 ? 4.0f : 1.0f);
            if (frame == 1) OK(sono_emitter_bind_event(emitter, shots[1]));
            if (frame == 2 && session % 5 == 0) OK(sono_fmod_make_audible(worlds[1]));
        }

        for (int i = 0; i < 2; i++) OK(sono_fmod_detach(worlds[(i + session) % 2]));
        int64_t calls = stand_in_calls();
        for (int i = 0; i < SHOTS; i++) EXPECT(stand_in_value(shots[i], "Occlusion") == 0);
        background_writes += stand_in_background_writes(def.studio_system);
        OK(FMOD_Studio_System_Release(def.studio_system));
        if (session % 10 == 0) OK(sono_world_wait(worlds[0], TIMEOUT_MS));
        EXPECT(stand_in_calls() == calls + 1);
    }

    EXPECT(stand_in_errors() == 0 && background_writes > 0);
    for (int i = 0; i < 2; i++) OK(sono_world_destroy(worlds[i]));
    printf("%d sessions\n", SESSIONS);
    return 0;
}
