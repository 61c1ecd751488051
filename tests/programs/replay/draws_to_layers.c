/*
 * Draws to layers 1 and 2 of a target of the kind that TEST_CASE names, which is cleared to blue.
 *   draw 1   green, to layer 1, at depth 0.25, and sets the stencil to 5
 *   draw 2   red, to layer 2, at depth 0.75
 *   draw 3   yellow, to both, at depth 0.5: it fails the depth test in layer 1
 *   draw 4   white, to both, where the stencil is 5: it fails that test in layer 2
 * The window then shows both layers. Under multiview they are the only two that are attached.
 */
#include "tests/programs/replay/tools.h"

enum {
    SIDE = 16,
    LAYERS = 6,
};

typedef void attach_sampled_views(GLenum, GLenum, GLuint, GLint, GLsizei, GLint, GLsizei);

static GLenum target;
static GLsizei views;
static GLsizei implicit_samples;
static GLuint color;
static GLuint depth;
static GLuint framebuffer;
static GLuint reading;
static GLuint program;

static GLuint make_image(GLenum format) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        glTexStorage3DMultisample(target, 4, format, SIDE, SIDE, LAYERS, true);
    } else if (target == GL_TEXTURE_CUBE_MAP) {
        glTexStorage2D(target, 1, format, SIDE, SIDE);
    } else if (target == GL_TEXTURE_1D_ARRAY) {
        glTexStorage2D(target, 1, format, SIDE, LAYERS);
    } else {
        glTexStorage3D(target, 1, format, SIDE, SIDE, LAYERS);
    }
    return texture;
}

static void attach(GLenum point, GLuint texture) {
    if (implicit_samples) {
        ((attach_sampled_views *)eglGetProcAddress("glFramebufferTextureMultisampleMultiviewOVR"))(
            GL_FRAMEBUFFER, point, texture, 0, implicit_samples, 1, views);
    } else if (views) {
        SCENE_EXTENSION(glFramebufferTextureMultiviewOVR)
        (GL_FRAMEBUFFER, point, texture, 0, 1, views);
    } else {
        glFramebufferTexture(GL_FRAMEBUFFER, point, texture, 0);
    }
}

#define INPUTS "uniform highp int layers; uniform highp float depth;\n"

static void make_program(void) {
    program = glCreateProgram();
    glBindAttribLocation(program, 0, "corner");
    paint_attach(program, GL_FRAGMENT_SHADER,
                 TOOLS_GLSL
                 "uniform vec3 rgb; out vec4 color;\n"
                 "void main() { color = vec4(rgb, 1); }");
    if (views) {
        paint_attach(program, GL_VERTEX_SHADER,
                     "#version 320 es\n#extension GL_OVR_multiview : require\n" INPUTS
                     "layout(num_views = 2) in; in vec2 corner;\n"
                     "void main() {\n"
                     "    float size = float(layers >> (int(gl_ViewID_OVR) + 1) & 1);\n"
                     "    gl_Position = vec4((corner * 2.0 - 1.0) * size, depth * 2.0 - 1.0, 1);\n"
                     "}");
    } else {
        paint_attach(
            program, GL_VERTEX_SHADER,
            TOOLS_GLSL INPUTS
            "in vec2 corner;\n"
            "void main() { gl_Position = vec4(corner * 2.0 - 1.0, depth * 2.0 - 1.0, 1); }");
        paint_attach(program, GL_GEOMETRY_SHADER,
                     TOOLS_GLSL INPUTS
                     "layout(triangles) in; layout(triangle_strip, max_vertices = 6) out;\n"
                     "void main() {\n"
                     "    for (int layer = 1; layer <= 2; layer++) {\n"
                     "        for (int i = 0; i < 3 && (layers >> layer & 1) != 0; i++) {\n"
                     "            gl_Layer = layer;\n"
                     "            gl_Position = gl_in[i].gl_Position;\n"
                     "            EmitVertex();\n"
                     "        }\n"
                     "        EndPrimitive();\n"
                     "    }\n"
                     "}");
    }
    paint_link(program);
}

static void choose_kind(void) {
    static const struct {
        const char *name;
        GLenum target;
        GLsizei views;
        GLsizei implicit_samples;
    } kinds[] = {
        {"array", GL_TEXTURE_2D_ARRAY},
        {"array after views", GL_TEXTURE_2D_ARRAY},
        {"volume", GL_TEXTURE_3D},
        {"cube", GL_TEXTURE_CUBE_MAP},
        {"cube array", GL_TEXTURE_CUBE_MAP_ARRAY},
        {"multisample array", GL_TEXTURE_2D_MULTISAMPLE_ARRAY},
        {"rows", GL_TEXTURE_1D_ARRAY},
        {"views", GL_TEXTURE_2D_ARRAY, 2},
        {"multisampled views", GL_TEXTURE_2D_ARRAY, 2, 4},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (scene_is_told("TEST_CASE", kinds[i].name)) {
            target = kinds[i].target;
            views = kinds[i].views;
            implicit_samples = kinds[i].implicit_samples;
        }
    }
}

static void set_up(void) {
    choose_kind();
    make_program();
    color = make_image(GL_RGBA8);
    /* A volume cannot hold depths, and Mesa cannot give implicit samples to a packed stencil. */
    GLenum format = implicit_samples ? GL_DEPTH_COMPONENT16 : GL_DEPTH24_STENCIL8;
    depth = target == GL_TEXTURE_3D ? 0 : make_image(format);
    glGenFramebuffers(1, &reading);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (scene_is_told("TEST_CASE", "array after views")) {
        SCENE_EXTENSION(glFramebufferTextureMultiviewOVR)
        (GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, depth, 0, 0, 2);
    }
    attach(implicit_samples ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT, depth);
}

static void fill(GLint layers, GLfloat at_depth, GLfloat red, GLfloat green, GLfloat blue) {
    glUniform1i(glGetUniformLocation(program, "layers"), layers);
    glUniform1f(glGetUniformLocation(program, "depth"), at_depth);
    glUniform3f(glGetUniformLocation(program, "rgb"), red, green, blue);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void show_layer(GLint layer) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, reading);
    if (target == GL_TEXTURE_CUBE_MAP) {
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer, color, 0);
    } else {
        glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0, layer);
    }
    GLint left = target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY ? 0 : layer * SIDE;
    glBlitFramebuffer(0, 0, SIDE, SIDE, left, 0, left + SIDE, SIDE, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

static void draw(int frame) {
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    /* The colours are attached anew in each frame, and the depths stay. */
    attach(GL_COLOR_ATTACHMENT0, color);
    glViewport(0, 0, SIDE, SIDE);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 5, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    fill(1 << 1, 0.25F, 0, 1, 0);
    glDisable(GL_STENCIL_TEST);
    fill(1 << 2, 0.75F, 1, 0, 0);
    fill(1 << 1 | 1 << 2, 0.5F, 1, 1, 0);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 5, 0xff);
    fill(1 << 1 | 1 << 2, 0.5F, 1, 1, 1);
    glDisable(GL_STENCIL_TEST);
    attach(GL_COLOR_ATTACHMENT0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_clear(0);
    show_layer(1);
    show_layer(2);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

const struct scene scene = {set_up, draw};
