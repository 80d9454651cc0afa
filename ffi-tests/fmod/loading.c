/* A host that loads FMOD locally, as Mono does, and then a second build of it, as Unity's editor can.
 * Its arguments are the paths of the two. */
#include <dlfcn.h>
#include <string.h>

#include "scene.h"

static void *create_system(void *library) {
    EXPECT(library);
    void *(*create)(void);
    *(void **)&create = dlsym(library, "stand_in_create_system");
    return create();
}

int main(int count, char **paths) {
    EXPECT(count == 3);
    SonoGeometry wall;
    SonoWorld world = create_world_with_wall(&wall);
    SonoFmodDef def = sono_fmod_def();
    def.studio_system = &def;
    def.library_name = paths[1];
    EXPECT(sono_fmod_attach(world, &def) == SONO_ERROR_FMOD);
    EXPECT(strstr(sono_last_error(), "no FMOD Studio library is loaded"));
    EXPECT(!dlopen(paths[1], RTLD_NOW | RTLD_NOLOAD));

    def.library_name = NULL;
    def.studio_system = create_system(dlopen(paths[1], RTLD_NOW | RTLD_LOCAL));
    OK(sono_fmod_attach(world, &def));
    OK(sono_fmod_detach(world));

    void *second = dlopen(paths[2], RTLD_NOW | RTLD_LOCAL);
    def.studio_system = create_system(second);
    EXPECT(sono_fmod_attach(world, &def) == SONO_ERROR_FMOD);
    EXPECT(strstr(sono_last_error(), paths[1]) && strstr(sono_last_error(), paths[2]));
    def.library_name = "fmodstudioL";
    OK(sono_fmod_attach(world, &def));
    OK(sono_world_commit(world, FRAME));
    OK(sono_fmod_detach(world));

    int (*release)(void *);
    *(void **)&release = dlsym(second, "FMOD_Studio_System_Release");
    OK(release(def.studio_system));

    /* Nothing of ours keeps it loaded. */
    OK(dlclose(second));
    EXPECT(!dlopen(paths[2], RTLD_NOW | RTLD_NOLOAD));
    OK(sono_world_destroy(world));
    return 0;
}
