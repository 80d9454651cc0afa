/* What the C tests of the FMOD side share: checks, and a wall between a listener and a sound. */
#ifndef SONO_TEST_FMOD_SCENE_H
#define SONO_TEST_FMOD_SCENE_H

#include <stdio.h>
#include <stdlib.h>

#include "sonotrace.h"

#define EXPECT(condition)                                                                      \
    do {                                                                                       \
        if (!(condition)) {                                                                    \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, sono_last_error()); \
            exit(1);                                                                           \
        }                                                                                      \
    } while (0)
/* Success is 0 for both Sonotrace and FMOD. */
#define OK(call) EXPECT((call) == 0)

#define FRAME (1.0f / 60)
#define TIMEOUT_MS 300000

/* A world with default settings and, 2 m in front of the origin, a built wall. */
static inline SonoWorld create_world_with_wall(SonoGeometry *wall) {
    SonoWorldDef world_def = sono_world_def();
    SonoWorld world;
    OK(sono_world_create(&world_def, &world));
    SonoGeometryDef def = sono_geometry_def();
    def.shape = SONO_SHAPE_BOX;
    def.size = (SonoVector3F){20, 20, 0.2f};
    def.transform.position.z = 2;
    OK(sono_geometry_create(world, &def, wall));
    OK(sono_world_settle(world, TIMEOUT_MS));
    return world;
}

#endif
