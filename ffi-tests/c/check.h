/* What the C tests share. Each is a program that exits 0. */
#ifndef SONO_TEST_CHECK_H
#define SONO_TEST_CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "sonotrace.h"

#define TIMEOUT_MS 300000

#define EXPECT(condition) \
    ((condition) ? (void)0 : (printf("%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, sono_last_error()), exit(1)))
#define OK(call) EXPECT((call) == SONO_OK)
#define NEAR(actual, expected, tolerance) EXPECT(fabs((actual) - (expected)) <= (tolerance))

/* A sheet in the plane x = 0 that ends at z = 0, cut into 2 * cells * cells triangles. Its arrays are freed at once. */
static inline SonoMesh make_wall_mesh(SonoWorld world, uint32_t cells) {
    uint32_t side = cells + 1, count = 0;
    SonoVector3F *vertices = malloc(side * side * sizeof *vertices);
    uint32_t *indices = malloc(6 * cells * cells * sizeof *indices);
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t corners[] = {i, i + 1, i + side + 1, i, i + side + 1, i + side};
        vertices[i] = (SonoVector3F){0, 100.0f * (float)(i % side) / (float)cells - 50, 50.0f * (float)(i / side) / (float)cells - 50};
        for (int corner = 0; corner < 6 && i % side < cells && i / side < cells; corner++) indices[count++] = corners[corner];
    }
    SonoMeshDef def = sono_mesh_def();
    def.vertices = vertices;
    def.vertex_count = side * side;
    def.indices = indices;
    def.index_count = count;
    SonoMesh mesh;
    OK(sono_mesh_create(world, &def, &mesh));
    free(vertices);
    free(indices);
    return mesh;
}

static inline SonoGeometry add_wall(SonoWorld world, uint32_t cells) {
    SonoGeometryDef def = sono_geometry_def();
    def.mesh = make_wall_mesh(world, cells);
    SonoGeometry wall;
    OK(sono_geometry_create(world, &def, &wall));
    OK(sono_mesh_destroy(def.mesh));
    return wall;
}

static inline SonoVector3D at(double x, double y, double z) { return (SonoVector3D){x, y, z}; }

static inline SonoListener add_listener(SonoWorld world, SonoVector3D position) {
    SonoListenerDef def = sono_listener_def();
    def.position = position;
    SonoListener listener;
    OK(sono_listener_create(world, &def, &listener));
    return listener;
}

static inline SonoEmitter add_emitter(SonoWorld world, SonoVector3D position) {
    SonoEmitterDef def = sono_emitter_def();
    def.position = position;
    SonoEmitter emitter;
    OK(sono_emitter_create(world, &def, &emitter));
    return emitter;
}

static inline SonoWorld make_world(uint32_t threads) {
    SonoWorldDef def = sono_world_def();
    def.threads = threads;
    SonoWorld world;
    OK(sono_world_create(&def, &world));
    return world;
}

#endif
