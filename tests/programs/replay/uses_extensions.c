/* Frames that rest on the extension which TEST_CASE names. Most add to what the last frame left. */
#include "tests/programs/replay/tools.h"

#include <EGL/eglext.h>
#include <stdio.h>

enum {
    SIDE = 32
};

typedef void attach_with_samples(GLenum, GLenum, GLenum, GLuint, GLint, GLsizei);
typedef void define_with_samples(GLenum, GLsizei, GLenum, GLsizei, GLsizei);
typedef void import_image(GLenum target, EGLImage image);

static const struct tools_case *chosen;
static GLuint texture;
static GLuint framebuffer;
static GLuint program;
static GLuint renderbuffer;
static EGLImage image;

static void show_texture(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    paint_texture(WHOLE_AREA, texture);
}

/* Its edges fall inside pixels. The top left pixel is red after it. */
static void add_strokes(int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, SIDE, SIDE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    paint_fill((struct area){0.11F * (GLfloat)frame, 0.31F, 0.3F, 0.3F}, 0x030507);
    glDisable(GL_BLEND);
    paint_fill((struct area){0, 0, 0.25F, 0.25F}, 0xff0000);
}

static void add_and_show(int frame) {
    add_strokes(frame);
    show_texture();
}

static void make_target(void) {
    texture = paint_new_texture(SIDE, SIDE, 0x102030);
    framebuffer = paint_new_framebuffer(texture);
}

static void attach_multisampled(void) {
    ((attach_with_samples *)eglGetProcAddress("glFramebufferTexture2DMultisampleEXT"))(
        GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0, 4);
}

static void define_multisampled_stencil(void) {
    ((define_with_samples *)eglGetProcAddress("glRenderbufferStorageMultisampleEXT"))(
        GL_RENDERBUFFER, 4, GL_DEPTH24_STENCIL8, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                              renderbuffer);
}

static void make_multisampled_target(void) {
    make_target();
    attach_multisampled();
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    define_multisampled_stencil();
}

/* The frame starts with an attachment that a rewind must make again. */
static void resolve_implicitly(int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    define_multisampled_stencil();
    /* zink 22 crashes at such a clear. */
    if (scene_is_told("TEST_CLEAR", "yes")) {
        paint_clear(0x102030);
    }
    add_strokes(frame);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    show_texture();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_multisampled();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void make_image(void) {
    GLenum format = scene_is_told("TEST_FORMAT", "half")   ? GL_RGBA16F
                    : scene_is_told("TEST_FORMAT", "deep") ? GL_RGB10_A2
                    : scene_is_told("TEST_FORMAT", "srgb") ? GL_SRGB8_ALPHA8
                                                           : GL_RGBA8;
    texture = tools_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIDE, SIDE);
    framebuffer = paint_new_framebuffer(texture);
    glClearColor(0.0123F, 0.2345F, 0.4567F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    image = eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                           (EGLClientBuffer)(uintptr_t)texture, NULL);
    glGenRenderbuffers(1, &renderbuffer);
}

/* At the image's own precision, which the window lacks. */
static void print_texel(void) {
    GLuint words[4] = {0};
    GLenum type = scene_is_told("TEST_FORMAT", "half")   ? GL_FLOAT
                  : scene_is_told("TEST_FORMAT", "deep") ? GL_UNSIGNED_INT_2_10_10_10_REV
                                                         : GL_UNSIGNED_BYTE;
    glReadPixels(SIDE - 1, 0, 1, 1, GL_RGBA, type, words);
    printf("texel %x %x %x\n", words[0], words[1], words[2]);
}

static void draw_to_imported_renderbuffer(int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    ((import_image *)eglGetProcAddress("glEGLImageTargetRenderbufferStorageOES"))(GL_RENDERBUFFER,
                                                                                  image);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    add_strokes(frame);
    print_texel();
    show_texture();
}

static void draw_to_imported_texture(int frame) {
    GLuint sibling = tools_new_texture(GL_TEXTURE_2D);
    ((import_image *)eglGetProcAddress("glEGLImageTargetTexture2DOES"))(GL_TEXTURE_2D, image);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, sibling, 0);
    add_strokes(frame);
    print_texel();
    glDeleteTextures(1, &sibling);
    show_texture();
}

static void make_fetching_program(void) {
    make_target();
    program = paint_program(NULL,
                            "#version 100\n"
                            "#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require\n"
                            "layout(noncoherent) mediump vec4 gl_LastFragData[gl_MaxDrawBuffers];\n"
                            "void main() { gl_FragColor = gl_LastFragData[0].gbra; }");
}

static void fetch_past_a_barrier(int frame) {
    add_strokes(frame);
    SCENE_EXTENSION(glFramebufferFetchBarrierEXT)();
    paint_quad(program, (struct area){0.5F, 0, 0.5F, 1});
    show_texture();
}

static void flip(bool is_flipped) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    SCENE_EXTENSION(glFramebufferParameteriMESA)
    (GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, is_flipped);
}

/* The first two draws are upright. The next two are not, so their red lands at the bottom. */
static void draw_both_ways_up(int frame) {
    add_strokes(frame);
    flip(true);
    add_strokes(frame);
    flip(false);
    show_texture();
}

#define OP(code, ...)                                                                              \
    (sizeof((GLuint[]){code, __VA_ARGS__}) / sizeof(GLuint)) << 16 | (code), __VA_ARGS__
#define MAIN 0x6e69616d, 0
#define OP_RETURN_AND_END 1 << 16 | 253, 1 << 16 | 56

enum {
    MEMORY_MODEL = 14,
    ENTRY_POINT,
    EXECUTION_MODE,
    CAPABILITY,
    TYPE_VOID = 19,
    TYPE_INT = 21,
    TYPE_FLOAT,
    TYPE_VECTOR,
    TYPE_ARRAY = 28,
    TYPE_POINTER = 32,
    TYPE_FUNCTION,
    CONSTANT = 43,
    FUNCTION = 54,
    VARIABLE = 59,
    LOAD = 61,
    STORE,
    ACCESS_CHAIN = 65,
    DECORATE = 71,
    LABEL = 248,
};

/* These have the ids 2 to 5, and 5 is vec4. */
#define TYPES                                                                                      \
    OP(TYPE_VOID, 2), OP(TYPE_FUNCTION, 3, 2), OP(TYPE_FLOAT, 4, 32), OP(TYPE_VECTOR, 5, 4, 4)
#define HEADER 0x07230203, 0x10000, 0, 20, 0, OP(CAPABILITY, 1), OP(MEMORY_MODEL, 0, 1)

static void attach_spirv(GLenum stage, const GLuint *words, GLsizei size) {
    GLuint shader = glCreateShader(stage);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, words, size);
    SCENE_EXTENSION(glSpecializeShaderARB)(shader, "main", 0, NULL, NULL);
    glAttachShader(program, shader);
}

static void make_nameless_program(void) {
    /* clang-format off */
    /* layout(location = 0) in vec4 corner; gl_Position = corner; */
    static const GLuint vertex[] = {
        HEADER, OP(ENTRY_POINT, 0, 1, MAIN, 8, 9), OP(DECORATE, 8, 30, 0), OP(DECORATE, 9, 11, 0),
        TYPES, OP(TYPE_POINTER, 6, 1, 5), OP(TYPE_POINTER, 7, 3, 5),
        OP(VARIABLE, 6, 8, 1), OP(VARIABLE, 7, 9, 3),
        OP(FUNCTION, 2, 1, 0, 3), OP(LABEL, 10), OP(LOAD, 5, 11, 8), OP(STORE, 9, 11),
        OP_RETURN_AND_END,
    };
    /* layout(location = 3) uniform vec4 colors[2]; color = colors[1]; */
    static const GLuint fragment[] = {
        HEADER, OP(ENTRY_POINT, 4, 1, MAIN, 9), OP(EXECUTION_MODE, 1, 8),
        OP(DECORATE, 8, 30, 3), OP(DECORATE, 9, 30, 0),
        TYPES, OP(TYPE_INT, 12, 32, 0), OP(CONSTANT, 12, 13, 1), OP(CONSTANT, 12, 14, 2),
        OP(TYPE_ARRAY, 15, 5, 14), OP(TYPE_POINTER, 6, 0, 15), OP(TYPE_POINTER, 16, 0, 5),
        OP(TYPE_POINTER, 7, 3, 5), OP(VARIABLE, 6, 8, 0), OP(VARIABLE, 7, 9, 3),
        OP(FUNCTION, 2, 1, 0, 3), OP(LABEL, 10), OP(ACCESS_CHAIN, 16, 17, 8, 13),
        OP(LOAD, 5, 11, 17), OP(STORE, 9, 11), OP_RETURN_AND_END,
    };
    /* clang-format on */
    program = glCreateProgram();
    attach_spirv(GL_VERTEX_SHADER, vertex, sizeof vertex);
    attach_spirv(GL_FRAGMENT_SHADER, fragment, sizeof fragment);
    glUseProgram(paint_link(program));
}

/* Both fill the top right quarter, the first in the colour that the last frame left. */
static void draw_without_names(int frame) {
    paint_clear(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glUniform4f(4, (GLfloat)frame * 10 / 255, 0, 0, 1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* It looks a thousand up, and calls one in each frame from the fourth on. */
static void call_newer_command(int frame) {
    for (int i = 0; frame == 1 && i < 1000; i++) {
        char name[32];
        snprintf(name, sizeof name, "glNeverCalled%dEXT", i);
        eglGetProcAddress(name);
    }
    void (*newer)(void) = eglGetProcAddress("glDrawTomorrowEXT");
    if (frame >= 4) {
        newer();
    }
    add_and_show(frame);
}

static void set_up(void) {
    static const struct tools_case cases[] = {
        {"implicit resolve", make_multisampled_target, resolve_implicitly},
        {"kept implicit resolve", make_multisampled_target, add_and_show},
        {"imported renderbuffer", make_image, draw_to_imported_renderbuffer},
        {"imported texture", make_image, draw_to_imported_texture},
        {"fetch barrier", make_fetching_program, fetch_past_a_barrier},
        {"flip", make_target, draw_both_ways_up},
        {"spir-v", make_nameless_program, draw_without_names},
        {"newer command", make_target, call_newer_command},
    };
    chosen = tools_start_case(cases, COUNT_OF(cases));
}

static void draw(int frame) {
    chosen->draw(frame);
}

const struct scene scene = {set_up, draw};
