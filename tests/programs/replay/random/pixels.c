/* Draws, clears and copies among a few targets and textures, under changing tests and blending. */
#include "tests/programs/replay/random/random.h"
#include "tests/programs/support/observe.h"

#include <stdio.h>
#include <string.h>

enum {
    SIDE = RANDOM_SIDE,
    TARGETS = 2,
    TEXTURES = TARGETS + 2,
    CORNER_FLOATS = 8,
};

static GLuint textures[TEXTURES]; /* the first are the targets' */
static GLenum formats[TEXTURES] = {GL_RGBA, GL_RGBA, GL_RGBA, GL_RGBA};
static GLuint framebuffers[TARGETS];
static GLuint multisampled;
static GLuint corners;
static GLuint program;
static int target = TARGETS; /* which stands for the window */

static const void *pick_texels(void) {
    static GLubyte texels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof texels; i++) {
        texels[i] = (GLubyte)random_pick(256);
    }
    return texels;
}

static const GLfloat *pick_corners(void) {
    static GLfloat picked[CORNER_FLOATS];
    for (size_t i = 0; i < CORNER_FLOATS; i++) {
        picked[i] = (GLfloat)(i / 2 >> i % 2 & 1) * 0.6F + random_fraction() * 0.4F;
    }
    return picked;
}

void random_bind_target(void) {
    bool is_window = target == TARGETS;
    glBindFramebuffer(GL_FRAMEBUFFER, is_window ? 0 : framebuffers[target]);
    glViewport(0, 0, is_window ? scene_width : SIDE, is_window ? scene_height : SIDE);
}

/* Any but the target's own. */
static int bind_texture(void) {
    int index = (int)random_pick(TEXTURES);
    index = index == target ? TEXTURES - 1 : index;
    glBindTexture(GL_TEXTURE_2D, textures[index]);
    return index;
}

GLenum random_bind_texture(void) {
    return formats[bind_texture()];
}

bool random_target_is_window(void) {
    return target == TARGETS;
}

void random_use_main_program(void) {
    glUseProgram(program);
}

void random_open_all_pixels(void) {
    const GLenum tests[] = {GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST,
                            GL_CULL_FACE};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        glDisable(tests[i]);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
}

static void draw_from(bool is_in_buffer) {
    static const GLubyte indices[] = {0, 1, 2, 2, 1, 3};
    glBindBuffer(GL_ARRAY_BUFFER, is_in_buffer ? corners : 0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, is_in_buffer ? NULL : pick_corners());
    if (is_in_buffer) {
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    } else {
        glDrawElements(GL_TRIANGLES, COUNT_OF(indices), GL_UNSIGNED_BYTE, indices);
    }
    random_count_draw();
}

void random_draw(void) {
    draw_from(true);
}

static void draw_quad(void) {
    bool is_in_buffer = random_pick(3) || scene_is_told("TEST_API", "core");
    bind_texture();
    draw_from(is_in_buffer);
}

static void change_target(void) {
    target = (int)random_pick(TARGETS + 1);
    random_bind_target();
}

/* One that 8 bits hold exactly. A driver may round 0.5 either way. */
static GLfloat pick_channel(void) {
    return (GLfloat)random_pick(17) * 15 / 255;
}

static void clear(void) {
    glClearColor(pick_channel(), pick_channel(), pick_channel(), pick_channel());
    glClearStencil((GLint)random_pick(3));
    glClear(RANDOM_FROM(GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                        GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT));
}

static void change_uniform(void) {
    static const char *const names[] = {"area", "tint"};
    GLint location = glGetUniformLocation(program, names[random_pick(2)]);
    glUniform4f(location, random_fraction() / 2, random_fraction() / 2,
                0.5F + random_fraction() / 2, 0.5F + random_fraction() / 2);
}

static void switch_a_test(void) {
    GLenum capability =
        RANDOM_FROM(GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_CULL_FACE);
    (random_pick(5) < 2 ? glEnable : glDisable)(capability);
}

static void change_blending(void) {
    glBlendFunc(RANDOM_FROM(GL_ONE, GL_SRC_ALPHA, GL_DST_COLOR),
                RANDOM_FROM(GL_ONE, GL_ONE_MINUS_SRC_ALPHA));
    glColorMask(random_pick(5) > 0, random_pick(5) > 0, random_pick(5) > 0, random_pick(5) > 0);
}

static void change_tests(void) {
    glDepthFunc(RANDOM_FROM(GL_LESS, GL_GEQUAL, GL_ALWAYS));
    glDepthMask(random_pick(4) > 0);
    glStencilFunc(RANDOM_FROM(GL_ALWAYS, GL_NOTEQUAL, GL_GEQUAL), (GLint)random_pick(3), 3);
    glStencilOp(GL_INVERT, GL_KEEP, RANDOM_FROM(GL_INCR_WRAP, GL_REPLACE));
    glScissor((GLint)random_pick(12), (GLint)random_pick(12), 10 + (GLint)random_pick(40),
              10 + (GLint)random_pick(40));
    glFrontFace(RANDOM_FROM(GL_CW, GL_CW, GL_CCW));
}

static void upload_texels(void) {
    random_reset_unpacking();
    GLenum format = formats[bind_texture()];
    glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)random_pick(8), (GLint)random_pick(8), 8, 8, format,
                    GL_UNSIGNED_BYTE, pick_texels());
}

static void redefine_texture(void) {
    random_reset_unpacking();
    GLsizei side = 16 << random_pick(2);
    unsigned index = TARGETS + random_pick(TEXTURES - TARGETS);
    /* One that cannot be drawn to, where there is another way to copy it. */
    bool is_grey = side == SIDE && random_has_es3 && !scene_is_told("TEST_API", "core");
    formats[index] = is_grey ? GL_LUMINANCE_ALPHA : GL_RGBA;
    glBindTexture(GL_TEXTURE_2D, textures[index]);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)formats[index], side, side, 0, formats[index],
                 GL_UNSIGNED_BYTE, pick_texels());
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void change_filters(void) {
    bind_texture();
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    (GLint)RANDOM_FROM(GL_NEAREST, GL_LINEAR_MIPMAP_LINEAR));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    (GLint)RANDOM_FROM(GL_NEAREST, GL_LINEAR));
}

static void copy_from_target(void) {
    bind_texture();
    if (target < TARGETS) {
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLint)random_pick(16), (GLint)random_pick(16),
                            12, 12);
    }
}

static void make_target(int index) {
    GLuint tests;
    framebuffers[index] = paint_new_framebuffer(textures[index]);
    glGenRenderbuffers(1, &tests);
    glBindRenderbuffer(GL_RENDERBUFFER, tests);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, tests);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, tests);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void replace_texture(void) {
    random_reset_unpacking();
    int index = (int)random_pick(TEXTURES);
    glDeleteTextures(1, &textures[index]);
    textures[index] = paint_new_texture(SIDE, SIDE, random_pick(1 << 24));
    formats[index] = GL_RGBA;
    if (index < TARGETS) {
        glDeleteFramebuffers(1, &framebuffers[index]);
        make_target(index);
        random_bind_target();
    }
}

static void upload_corners(void) {
    const GLsizeiptr size = CORNER_FLOATS * sizeof(GLfloat);
    glBindBuffer(GL_ARRAY_BUFFER, corners);
    unsigned way = random_pick(random_has_es3 ? 4 : 3);
    if (way == 0) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, size / 2, pick_corners());
    } else if (way == 1) {
        glBufferData(GL_ARRAY_BUFFER, size, pick_corners(), GL_STREAM_DRAW);
    } else if (way == 2) {
        glDeleteBuffers(1, &corners);
        corners = paint_new_buffer(GL_ARRAY_BUFFER, size, pick_corners());
    } else {
        memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, size / 4, GL_MAP_WRITE_BIT), pick_corners(),
               size / 4);
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }
}

/* Clears a part of the multisampled image, and resolves all that it has gathered. */
static void resolve(void) {
    if (random_has_es3) {
        glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
        clear();
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[random_pick(TARGETS)]);
        glBlitFramebuffer(0, 0, 12, 12, 0, 0, 12, 12, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        random_bind_target();
    }
}

static void draw_under_a_query(void) {
    GLuint query = 0;
    GLuint has_passed = 0;
    if (random_has_es3) {
        glGenQueries(1, &query);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
        draw_quad();
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &has_passed);
        glDeleteQueries(1, &query);
        printf("passed %u\n", has_passed);
    }
}

static void make_multisampled(void) {
    GLuint color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, SIDE, SIDE);
    multisampled = paint_new_framebuffer(0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    paint_clear(0x808080);
}

static void set_up(void) {
    program = paint_program(
        "attribute vec2 corner; uniform vec4 area; varying vec2 place;\n"
        "void main() {\n"
        "    vec2 at = area.xy + corner * area.zw;\n"
        "    gl_Position = vec4(at * 2.0 - 1.2, corner.x - area.x, 1.0);\n"
        "    place = corner * 1.5;\n"
        "}",
        "uniform sampler2D texels; uniform vec4 tint; varying vec2 place;\n"
        "void main() { gl_FragColor = texture2D(texels, place) * 0.7 + tint * 0.4; }");
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "area"), 0, 0, 1, 1);
    corners = paint_new_buffer(GL_ARRAY_BUFFER, CORNER_FLOATS * sizeof(GLfloat), pick_corners());
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    for (int i = 0; i < TEXTURES; i++) {
        textures[i] = paint_new_texture(SIDE, SIDE, random_pick(1 << 24));
    }
    for (int i = 0; i < TARGETS; i++) {
        make_target(i);
    }
    if (random_has_es3) {
        make_multisampled();
    }
}

/* GLES 2 cannot copy them, so a frame that took them over would be refused. */
static void clear_depth_and_stencil(void) {
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    for (int i = 0; i <= TARGETS; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, i < TARGETS ? framebuffers[i] : 0);
        glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    }
}

static void begin_frame(int frame) {
    (void)frame;
    if (!random_has_es3 && !scene_is_told("TEST_DEPTH", "kept")) {
        clear_depth_and_stencil();
    }
    random_bind_target();
}

static void call(void) {
    static void (*const calls[])(void) = {
        draw_quad,       draw_quad,        draw_quad,       draw_under_a_query,
        change_target,   change_target,    clear,           change_uniform,
        switch_a_test,   switch_a_test,    change_blending, change_tests,
        upload_texels,   redefine_texture, change_filters,  copy_from_target,
        replace_texture, upload_corners,   resolve,
    };
    calls[random_pick(COUNT_OF(calls))]();
}

static void end_frame(int frame) {
    (void)frame;
    for (int i = 0; i < TARGETS; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        printf("target %d pixels %08x\n", i, observe_pixels(SIDE, SIDE));
    }
}

const struct random_part random_pixels = {set_up, begin_frame, call, end_frame};
