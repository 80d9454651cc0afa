/* A host with FMOD linked into it, so that there is no library to find. */
#include <string.h>

#include "scene.h"
#include "sonotrace_fmod.h"
#include "stand_in.h"

int main(void) {
    SonoGeometry wall;
    SonoWorld world = create_world_with_wall(&wall);
    SonoFmodDef def = sono_fmod_def();
    def.studio_system = stand_in_create_system();
    EXPECT(sono_fmod_attach(world, &def) == SONO_ERROR_FMOD);
    EXPECT(strstr(sono_last_error(), "SONO_FMOD_USE_LINKED"));

    SONO_FMOD_USE_LINKED(def);
    /* ABI version 1 does not require the last function in the list. */
    EXPECT(!strcmp(def.functions[--def.function_count].name, "FMOD_Studio_EventInstance_GetParameterByID"));
    OK(sono_fmod_attach(world, &def));
    void *restarted = stand_in_play_one_shot(def.studio_system, "event:/Sound", 0, 0, 4);
    for (int frame = 0; frame < 3; frame++) {
        OK(sono_world_commit(world, FRAME));
        OK(FMOD_Studio_System_Update(def.studio_system));
    }
    OK(FMOD_Studio_EventInstance_SetParameterByName(restarted, "Occlusion", 0, 0));
    OK(FMOD_Studio_EventInstance_Start(restarted));
    OK(sono_world_commit(world, FRAME));
    EXPECT(stand_in_value(restarted, "Occlusion") == 1);
    OK(sono_fmod_detach(world));

    SONO_FMOD_USE_LINKED(def);
    OK(sono_fmod_attach(world, &def));
    void *shot = stand_in_play_one_shot(def.studio_system, "event:/Sound", 0, 0, 4);
    OK(sono_world_commit(world, FRAME));
    OK(FMOD_Studio_System_Update(def.studio_system));
    EXPECT(stand_in_first_heard(shot, "Occlusion") == 1);

    OK(sono_fmod_detach(world));
    OK(FMOD_Studio_System_Release(def.studio_system));
    OK(sono_world_destroy(world));
    return 0;
}
