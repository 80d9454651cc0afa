/* The background thread writes visualisation points into a persistently mapped OpenGL buffer, which is drawn from
 * above with no copy. The picture must show the walls of the room and nothing else. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "../c/check.h"

enum { RAYS = 4096, BOUNCES = 2, SET = RAYS * BOUNCES, PIXELS = 64 };

/* The picture covers 8 m. Points on the floor and the ceiling are left out. */
static const char *VERTEX_SHADER =
    "#version 330 core\n"
    "layout(location = 0) in vec3 point;\n"
    "void main() { gl_Position = vec4(point.x / 4.0, point.z / 4.0, point.y / 1.4, 1.0); }\n";
static const char *FRAGMENT_SHADER =
    "#version 330 core\n"
    "out vec4 colour;\n"
    "void main() { colour = vec4(1.0); }\n";

static EGLDisplay start_opengl(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EXPECT(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 4, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    EXPECT(context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));

    GLuint frame, colour, program = glCreateProgram();
    glGenRenderbuffers(1, &colour);
    glBindRenderbuffer(GL_RENDERBUFFER, colour);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, PIXELS, PIXELS);
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    glViewport(0, 0, PIXELS, PIXELS);
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, stage == 0 ? &VERTEX_SHADER : &FRAGMENT_SHADER, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    EXPECT(glGetError() == GL_NO_ERROR);
    return display;
}

/* Write-only, with room for two sets. */
static SonoVector3F *map_vertex_buffer(void) {
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GLsizeiptr bytes = 2 * SET * sizeof(SonoVector3F);
    GLuint layout, buffer;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferStorage(GL_ARRAY_BUFFER, bytes, NULL, access);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return glMapBufferRange(GL_ARRAY_BUFFER, 0, bytes, access);
}

/* Draws a set, and expects the outline of a room whose walls run through the given columns and rows of pixels. */
static void expect_outline(const SonoVisualisation *set, int left, int right, int bottom, int top) {
    static unsigned char picture[PIXELS][PIXELS];
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, (GLint)set->offset, (GLsizei)set->count);
    /* This also waits for the draw, which must end before the next get lets go of the set. */
    glReadPixels(0, 0, PIXELS, PIXELS, GL_RED, GL_UNSIGNED_BYTE, picture);
    EXPECT(glGetError() == GL_NO_ERROR);
    for (int row = 0; row < PIXELS; row++) {
        for (int column = 0; column < PIXELS; column++) {
            int within = column >= left && column <= right && row >= bottom && row <= top;
            int on_wall = within && (column == left || column == right || row == bottom || row == top);
            EXPECT((picture[row][column] != 0) == on_wall);
        }
    }
}

int main(void) {
    EGLDisplay display = start_opengl();
    SonoVector3F *mapped = map_vertex_buffer();
    EXPECT(mapped != NULL);

    /* At 8 pixels a metre, its walls run through the middles of pixels. */
    SonoWorld world = make_world(1);
    SonoGeometryDef room_def = sono_geometry_def();
    room_def.shape = SONO_SHAPE_BOX;
    room_def.size = (SonoVector3F){5.125f, 3, 3.125f};
    SonoGeometry room;
    OK(sono_geometry_create(world, &room_def, &room));
    add_listener(world, at(1, 0, 0));
    SonoEmitter emitter = add_emitter(world, at(0.3, 0, 0.2));
    SonoRays rays = sono_emitter_def().rays;
    rays.visualisation_ray_count = RAYS;
    rays.visualisation_bounce_count = BOUNCES;
    OK(sono_emitter_set_rays(emitter, &rays));
    OK(sono_emitter_set_visualisation_buffer(emitter, mapped, 2 * SET));

    SonoVisualisation first, second;
    OK(sono_world_settle(world, TIMEOUT_MS));
    OK(sono_emitter_get_visualisation(emitter, &first));
    EXPECT(first.count == SET && first.points == mapped);
    expect_outline(&first, 11, 52, 19, 44);

    /* The room moves a metre. The set that we hold stays, and the new one goes beside it. */
    room_def.transform.position.x = 1;
    OK(sono_geometry_set_transform(room, &room_def.transform));
    OK(sono_world_settle(world, TIMEOUT_MS));
    expect_outline(&first, 11, 52, 19, 44);
    OK(sono_emitter_get_visualisation(emitter, &second));
    EXPECT(second.sequence > first.sequence && second.offset != first.offset);
    expect_outline(&second, 19, 60, 19, 44);

    OK(sono_emitter_set_visualisation_buffer(emitter, NULL, 0));
    EXPECT(glUnmapBuffer(GL_ARRAY_BUFFER));
    OK(sono_world_destroy(world));
    printf("drawn by %s\n", glGetString(GL_RENDERER));
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return 0;
}
