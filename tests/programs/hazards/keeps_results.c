/*
 * Every way to keep what is drawn past the frame, and beside them passes that are redrawn in each.
 * A frame prints "kept NAME SUM" or "redrawn NAME SUM" for all, or for TEST_CASE alone.
 */
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define ES31 "#version 310 es\nprecision highp float;\n"

enum {
    SIDE = 16,
    IMAGES = 3,
    LAYERS = 6,
    BYTES = SIDE * SIDE * 4,
};

struct work {
    int frame;
    GLuint textures[IMAGES];
    GLuint framebuffers[IMAGES];
    GLuint program;
    GLuint buffer;
    GLuint other;
};

static GLuint pattern;
static GLuint mixing;

static const char vertex_shader[] = ES31
    "in vec2 corner; uniform vec4 area;\n"
    "void main() { gl_Position = vec4((area.xy + corner * area.zw) * 2.0 - 1.0, 0.0, 1.0); }";

static void bind(const struct work *work, size_t image) {
    glBindFramebuffer(GL_FRAMEBUFFER, work->framebuffers[image]);
    glViewport(0, 0, SIDE, SIDE);
}

static uint32_t sum_of(const struct work *work, size_t image) {
    bind(work, image);
    return observe_pixels(SIDE, SIDE);
}

static uint32_t sum_of_buffer(GLenum target, GLuint buffer) {
    glBindBuffer(target, buffer);
    uint32_t sum = observe_bytes(1, glMapBufferRange(target, 0, BYTES, GL_MAP_READ_BIT), BYTES);
    glUnmapBuffer(target);
    glBindBuffer(target, 0);
    return sum;
}

static GLuint new_zeroed_buffer(GLenum target) {
    static const char zeros[BYTES];
    return paint_new_buffer(target, BYTES, zeros);
}

static struct area cell(int frame) {
    return (struct area){(GLfloat)(frame % 4) / 4, (GLfloat)(frame / 4 % 4) / 4, 0.25F, 0.25F};
}

/* Textured, filtered and blended, so that every experiment would change it. */
static void stroke(struct area area) {
    glEnable(GL_BLEND);
    paint_texture(area, pattern);
    glDisable(GL_BLEND);
}

static void redraw(const struct work *work, size_t image) {
    bind(work, image);
    paint_clear(0x204060);
    stroke(cell(work->frame));
}

static void mix(GLuint first, GLuint second) {
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, second);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, first);
    paint_quad(mixing, WHOLE_AREA);
}

static void attach_depth(const struct work *work, size_t image) {
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, SIDE, SIDE);
    bind(work, image);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void begin_depth_pass(const struct work *work) {
    if (work->frame == 1) {
        attach_depth(work, 0);
    }
    bind(work, 0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
}

static uint32_t canvas(struct work *work) {
    bind(work, 0);
    stroke(cell(work->frame));
    return sum_of(work, 0);
}

static uint32_t opaque_canvas(struct work *work) {
    bind(work, 0);
    paint_texture(work->frame == 1 ? WHOLE_AREA : cell(work->frame), pattern);
    return sum_of(work, 0);
}

static uint32_t accumulation(struct work *work) {
    bind(work, 0);
    stroke(WHOLE_AREA);
    return sum_of(work, 0);
}

static uint32_t baked_at_launch(struct work *work) {
    if (work->frame <= 2) {
        redraw(work, 0);
    }
    return sum_of(work, 0);
}

static uint32_t baked_before_use(struct work *work) {
    if (work->frame <= 6) {
        redraw(work, 0);
        return 0;
    }
    return sum_of(work, 0);
}

static uint32_t baked_later(struct work *work) {
    if (work->frame >= 10 && work->frame < 15) {
        redraw(work, 0);
    }
    return sum_of(work, 0);
}

static uint32_t every_third_frame(struct work *work) {
    if (work->frame % 3 == 0) {
        redraw(work, 0);
    }
    return sum_of(work, 0);
}

static uint32_t atlas(struct work *work) {
    bind(work, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(work->frame % 4 * 4, work->frame / 4 % 4 * 4, 4, 4);
    paint_clear(0x00ff00);
    stroke(WHOLE_AREA);
    glDisable(GL_SCISSOR_TEST);
    return sum_of(work, 0);
}

static uint32_t one_channel_cleared(struct work *work) {
    bind(work, 0);
    glColorMask(true, false, false, false);
    paint_clear(0);
    glColorMask(true, true, true, true);
    stroke(cell(work->frame));
    return sum_of(work, 0);
}

static uint32_t reattached(struct work *work) {
    bind(work, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           work->textures[1 + work->frame % 2], 0);
    redraw(work, 0);
    return sum_of(work, 1) + sum_of(work, 2);
}

static uint32_t cube_faces(struct work *work) {
    if (!work->other) {
        glGenTextures(1, &work->other);
        glBindTexture(GL_TEXTURE_CUBE_MAP, work->other);
        glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, SIDE, SIDE);
    }
    bind(work, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                           GL_TEXTURE_CUBE_MAP_POSITIVE_X + work->frame % LAYERS, work->other, 0);
    redraw(work, 0);
    return sum_of(work, 0);
}

static uint32_t layers_and_levels(struct work *work) {
    if (!work->other) {
        glGenTextures(1, &work->other);
        glBindTexture(GL_TEXTURE_2D_ARRAY, work->other);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 2 * SIDE, 2 * SIDE, LAYERS);
    }
    bind(work, 0);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, work->other, work->frame % 2,
                              work->frame / 2 % LAYERS);
    redraw(work, 0);
    return sum_of(work, 0);
}

/* The second target shares the depth and the stencil, and shows them. */
static uint32_t keep_tested(struct work *work, GLenum test) {
    if (work->frame == 1) {
        attach_depth(work, 0);
        GLint depth;
        glGetIntegerv(GL_RENDERBUFFER_BINDING, &depth);
        bind(work, 1);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                  (GLuint)depth);
    }
    glEnable(test);
    glStencilFunc(GL_EQUAL, 0, ~0U);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    redraw(work, 0);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glDepthMask(false);
    bind(work, 1);
    stroke(WHOLE_AREA);
    glDepthMask(true);
    glDisable(test);
    return sum_of(work, 1);
}

static uint32_t kept_depth(struct work *work) {
    return keep_tested(work, GL_DEPTH_TEST);
}

static uint32_t kept_stencil(struct work *work) {
    return keep_tested(work, GL_STENCIL_TEST);
}

static uint32_t second_attachment(struct work *work) {
    bind(work, 0);
    if (!work->program) {
        work->program = paint_program(vertex_shader, ES31
                                      "layout(location = 0) out vec4 colors[2];\n"
                                      "void main() { colors[0] = colors[1] = vec4(1.0); }");
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D,
                               work->textures[1], 0);
        glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    }
    glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
    paint_quad(work->program, cell(work->frame));
    return sum_of(work, 1);
}

static uint32_t ping_pong(struct work *work) {
    size_t newer = 1 + work->frame % 2;
    redraw(work, 0);
    bind(work, newer);
    paint_clear(0);
    mix(work->textures[0], work->textures[3 - newer]);
    return sum_of(work, newer);
}

/* Every image is cleared in every frame, but the second is read before it is. */
static uint32_t history(struct work *work) {
    redraw(work, 0);
    bind(work, 2);
    paint_clear(0);
    mix(work->textures[0], work->textures[work->frame > 1]);
    bind(work, 1);
    paint_clear(0);
    paint_texture(WHOLE_AREA, work->textures[2]);
    return sum_of(work, 1);
}

static uint32_t sampled_onto_canvas(struct work *work) {
    redraw(work, 0);
    bind(work, 1);
    paint_clear(0);
    paint_texture(WHOLE_AREA, work->textures[0]);
    bind(work, 2);
    paint_texture(cell(work->frame), work->textures[1]);
    return sum_of(work, 2);
}

static uint32_t blitted(struct work *work) {
    int left = work->frame % 4 * 4;
    redraw(work, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, work->framebuffers[1]);
    glBlitFramebuffer(0, 0, SIDE, SIDE, left, 0, left + 4, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return sum_of(work, 1);
}

static uint32_t copied(struct work *work) {
    redraw(work, 0);
    glBindTexture(GL_TEXTURE_2D, work->textures[1]);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, work->frame % 2, 0, 0, 0, SIDE - 1, SIDE);
    return sum_of(work, 1);
}

static uint32_t copied_as_image(struct work *work) {
    redraw(work, 0);
    glCopyImageSubData(work->textures[0], GL_TEXTURE_2D, 0, 0, 0, 0,
                       work->textures[1 + work->frame % 2], GL_TEXTURE_2D, 0, 0, 0, 0, SIDE, SIDE,
                       1);
    return sum_of(work, 1) + sum_of(work, 2);
}

static uint32_t packed(struct work *work) {
    work->buffer = work->buffer ? work->buffer : new_zeroed_buffer(GL_PIXEL_PACK_BUFFER);
    redraw(work, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, work->buffer);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return sum_of_buffer(GL_PIXEL_PACK_BUFFER, work->buffer);
}

#define STORAGE "layout(std430, binding = 0) buffer Sums { uint sums[]; };\n"

static uint32_t read_by_compute(struct work *work) {
    if (!work->program) {
        work->buffer = new_zeroed_buffer(GL_SHADER_STORAGE_BUFFER);
        work->program = glCreateProgram();
        paint_attach(
            work->program, GL_COMPUTE_SHADER,
            ES31 STORAGE
            "layout(local_size_x = 16, local_size_y = 4) in; uniform sampler2D texels;\n"
            "void main() {\n"
            "    uvec2 at = gl_GlobalInvocationID.xy;\n"
            "    sums[at.y * 16u + at.x] += packUnorm4x8(texelFetch(texels, ivec2(at), 0));\n"
            "}");
        paint_link(work->program);
    }
    redraw(work, 0);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, work->buffer);
    glBindTexture(GL_TEXTURE_2D, work->textures[0]);
    glUseProgram(work->program);
    glDispatchCompute(1, 4, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return sum_of_buffer(GL_SHADER_STORAGE_BUFFER, work->buffer);
}

/* The first image is redrawn, and `body` makes the second from it. */
static uint32_t compute_image(struct work *work, GLenum access, const char *body) {
    if (!work->program) {
        char source[1024];
        snprintf(source, sizeof source,
                 ES31
                 "layout(local_size_x = 16, local_size_y = 4) in; uniform int frame;\n"
                 "layout(rgba8, binding = 1) readonly uniform highp image2D scene;\n"
                 "layout(rgba8, binding = 2) writeonly uniform highp image2D result;\n"
                 "layout(rgba8, binding = 2) readonly uniform highp image2D old;\n"
                 "void main() { ivec2 at = ivec2(gl_GlobalInvocationID.xy); %s }",
                 body);
        work->program = glCreateProgram();
        paint_attach(work->program, GL_COMPUTE_SHADER, source);
        paint_link(work->program);
    }
    redraw(work, 0);
    glBindImageTexture(1, work->textures[0], 0, false, 0, GL_READ_ONLY, GL_RGBA8);
    glBindImageTexture(2, work->textures[1], 0, false, 0, access, GL_RGBA8);
    glUseProgram(work->program);
    glUniform1i(glGetUniformLocation(work->program, "frame"), work->frame);
    glDispatchCompute(1, 4, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return sum_of(work, 1);
}

static uint32_t computed_canvas(struct work *work) {
    return compute_image(work, GL_WRITE_ONLY,
                         "if (at.x == frame % 16) imageStore(result, at, imageLoad(scene, at));");
}

static uint32_t computed_history(struct work *work) {
    return compute_image(
        work, GL_READ_WRITE,
        "imageStore(result, at, mix(imageLoad(old, at), imageLoad(scene, at), 0.5));");
}

static uint32_t loaded_onto_canvas(struct work *work) {
    if (!work->program) {
        work->program = paint_program(
            vertex_shader, ES31
            "layout(rgba8, binding = 3) readonly uniform highp image2D image;\n"
            "out vec4 color; void main() { color = imageLoad(image, ivec2(gl_FragCoord.xy)); }");
    }
    redraw(work, 0);
    glBindImageTexture(3, work->textures[0], 0, false, 0, GL_READ_ONLY, GL_RGBA8);
    bind(work, 1);
    paint_quad(work->program, cell(work->frame));
    return sum_of(work, 1);
}

static GLuint reload_as_binary(GLuint program) {
    GLint size = 0;
    glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
    void *binary = malloc((size_t)size + 1);
    GLenum format;
    glGetProgramBinary(program, size, NULL, &format, binary);
    GLuint loaded = glCreateProgram();
    glProgramBinary(loaded, format, binary, size);
    free(binary);
    return loaded;
}

static const char storing_shader[] =
    ES31 STORAGE "out vec4 color; void main() { atomicAdd(sums[0], 1u); color = vec4(1.0); }";

static uint32_t store(struct work *work, GLenum target) {
    work->buffer = work->buffer ? work->buffer : new_zeroed_buffer(target);
    glBindBufferBase(target, 0, work->buffer);
    bind(work, 0);
    paint_clear(0);
    if (work->program) {
        paint_quad(work->program, cell(work->frame));
    } else {
        glUseProgram(0);
        glBindProgramPipeline(work->other);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        glBindProgramPipeline(0);
    }
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return sum_of_buffer(target, work->buffer);
}

static uint32_t storage_buffer(struct work *work) {
    work->program = work->program ? work->program : paint_program(vertex_shader, storing_shader);
    return store(work, GL_SHADER_STORAGE_BUFFER);
}

static uint32_t storage_from_binary(struct work *work) {
    GLint formats = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    if (!work->program && formats > 0) {
        work->program = reload_as_binary(paint_program(vertex_shader, storing_shader));
    }
    return storage_buffer(work);
}

static uint32_t storage_from_pipeline(struct work *work) {
    if (!work->other) {
        const char *vertex = ES31
            "layout(location = 0) in vec4 corner;\n"
            "void main() { gl_Position = corner; }";
        const char *fragment = storing_shader;
        glGenProgramPipelines(1, &work->other);
        glUseProgramStages(work->other, GL_VERTEX_SHADER_BIT,
                           glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
        glUseProgramStages(work->other, GL_FRAGMENT_SHADER_BIT,
                           glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment));
    }
    return store(work, GL_SHADER_STORAGE_BUFFER);
}

static uint32_t atomic_counter(struct work *work) {
    if (!work->program) {
        work->program =
            paint_program(vertex_shader, ES31
                          "layout(binding = 0) uniform atomic_uint count; out vec4 color;\n"
                          "void main() { atomicCounterIncrement(count); color = vec4(1.0); }");
    }
    return store(work, GL_ATOMIC_COUNTER_BUFFER);
}

static uint32_t image_store(struct work *work) {
    if (!work->program) {
        work->program = paint_program(
            vertex_shader, ES31
            "layout(rgba8, binding = 0) writeonly uniform highp image2D image;\n"
            "out vec4 color;\n"
            "void main() { imageStore(image, ivec2(gl_FragCoord.xy), color = vec4(1.0)); }");
    }
    glBindImageTexture(0, work->textures[1], 0, false, 0, GL_WRITE_ONLY, GL_RGBA8);
    bind(work, 0);
    paint_clear(0);
    paint_quad(work->program, cell(work->frame));
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return sum_of(work, 1);
}

static uint32_t transform_feedback(struct work *work) {
    if (!work->program) {
        work->buffer = new_zeroed_buffer(GL_TRANSFORM_FEEDBACK_BUFFER);
        work->program = paint_program(NULL, NULL);
        glTransformFeedbackVaryings(work->program, 1, (const char *[]){"gl_Position"},
                                    GL_INTERLEAVED_ATTRIBS);
        paint_link(work->program);
    }
    bind(work, 0);
    paint_clear(0);
    glUseProgram(work->program);
    glUniform4f(glGetUniformLocation(work->program, "area"), 0, 0, 1, (GLfloat)work->frame);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, work->buffer);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_TRIANGLES, 0, 9);
    glEndTransformFeedback();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    return sum_of_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, work->buffer);
}

/* Both siblings are redrawn in turn, and each is then read by way of the other. */
static uint32_t egl_image(struct work *work, size_t sibling) {
    if (work->frame == 1) {
        EGLImage image =
            eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                           (EGLClientBuffer)(uintptr_t)work->textures[0], NULL);
        glGenTextures(1, &work->textures[1]);
        glBindTexture(GL_TEXTURE_2D, work->textures[1]);
        SCENE_EXTENSION(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, image);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        work->framebuffers[1] = paint_new_framebuffer(work->textures[1]);
    }
    redraw(work, sibling);
    glFinish();
    bind(work, 2);
    paint_texture(cell(work->frame), work->textures[!sibling]);
    return sum_of(work, 2);
}

static uint32_t exported_image(struct work *work) {
    return egl_image(work, 0);
}

static uint32_t imported_image(struct work *work) {
    return egl_image(work, 1);
}

struct loader {
    EGLDisplay display;
    EGLenum api;
    EGLContext context;
    struct work *work;
};

static void *load(void *data) {
    struct loader *loader = data;
    eglBindAPI(loader->api);
    eglMakeCurrent(loader->display, EGL_NO_SURFACE, EGL_NO_SURFACE, loader->context);
    paint_set_up();
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    struct work own = {loader->work->frame};
    own.framebuffers[0] = paint_new_framebuffer(loader->work->textures[0]);
    redraw(&own, 0);
    glFinish();
    eglReleaseThread();
    return NULL;
}

static uint32_t loader_thread(struct work *work) {
    if (work->frame == 12) {
        const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
        struct loader loader = {eglGetCurrentDisplay(), eglQueryAPI(), .work = work};
        loader.context =
            eglCreateContext(loader.display, EGL_NO_CONFIG_KHR, eglGetCurrentContext(), version);
        pthread_t thread;
        pthread_create(&thread, NULL, load, &loader);
        pthread_join(thread, NULL);
        eglDestroyContext(loader.display, loader.context);
    }
    return sum_of(work, 0);
}

/* Quarters that fill the target between them, unless one is left out. */
static void tile(const struct work *work, int left_out) {
    for (int i = 0; i < 4; i++) {
        struct area quarter = {i % 2 ? 0.5F : 0, i / 2 ? 0.5F : 0, 0.5F, 0.5F};
        if (i != left_out) {
            paint_fill(quarter, 0x010101U * (unsigned)(work->frame + i));
        }
    }
    stroke(cell(work->frame));
}

static uint32_t tiles_with_a_gap(struct work *work) {
    bind(work, 0);
    tile(work, work->frame % 4);
    return sum_of(work, 0);
}

/* The fill would cover the target, but a draw without colour has put depth before it. */
static uint32_t masked_by_depth(struct work *work) {
    begin_depth_pass(work);
    paint_fill(cell(work->frame + 1), 0x123456);
    glColorMask(false, false, false, false);
    paint_fill(cell(work->frame), 0);
    glColorMask(true, true, true, true);
    paint_fill(WHOLE_AREA, 0x010101U * (unsigned)work->frame);
    glDisable(GL_DEPTH_TEST);
    return sum_of(work, 0);
}

static uint32_t offscreen_pass(struct work *work) {
    redraw(work, 0);
    return sum_of(work, 0);
}

static uint32_t tested_pass(struct work *work) {
    begin_depth_pass(work);
    redraw(work, 0);
    glDisable(GL_DEPTH_TEST);
    return sum_of(work, 0);
}

static uint32_t uncleared_post_pass(struct work *work) {
    redraw(work, 0);
    bind(work, 1);
    paint_texture(WHOLE_AREA, work->textures[0]);
    bind(work, 2);
    paint_texture(WHOLE_AREA, work->textures[1]);
    return sum_of(work, 0);
}

/* Only the depth is cleared, since the sky fills what the objects leave. */
static uint32_t uncleared_scene(struct work *work) {
    begin_depth_pass(work);
    glDepthFunc(GL_LEQUAL);
    tile(work, -1);
    glDepthFunc(GL_LESS);
    glDisable(GL_DEPTH_TEST);
    return sum_of(work, 0);
}

static uint32_t computed_post_pass(struct work *work) {
    return compute_image(work, GL_READ_WRITE, "imageStore(result, at, imageLoad(scene, at).bgra);");
}

static uint32_t resolved(struct work *work) {
    if (!work->other) {
        glGenRenderbuffers(1, &work->other);
        glBindRenderbuffer(GL_RENDERBUFFER, work->other);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, SIDE, SIDE);
        bind(work, 0);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  work->other);
    }
    redraw(work, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, work->framebuffers[1]);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return sum_of(work, 1);
}

static uint32_t split_screen(struct work *work) {
    glEnable(GL_SCISSOR_TEST);
    for (int half = 0; half < 2; half++) {
        glScissor(half * SIDE / 2, 0, SIDE / 2, SIDE);
        redraw(work, 0);
    }
    glDisable(GL_SCISSOR_TEST);
    return sum_of(work, 0);
}

static uint32_t cleared_after_use(struct work *work) {
    bind(work, 0);
    stroke(cell(work->frame));
    uint32_t sum = sum_of(work, 0);
    paint_clear(0x204060);
    return sum;
}

static uint32_t read_only_storage(struct work *work) {
    if (!work->program) {
        work->buffer = new_zeroed_buffer(GL_SHADER_STORAGE_BUFFER);
        work->program =
            paint_program(vertex_shader, ES31
                          "layout(std430, binding = 0) readonly buffer Inks { vec4 inks[]; };\n"
                          "out vec4 color; void main() { color = 1.0 - inks[0]; }");
    }
    store(work, GL_SHADER_STORAGE_BUFFER);
    return sum_of(work, 0);
}

#define KEPT(name)                                                                                 \
    { "kept", #name, name }
#define REDRAWN(name)                                                                              \
    { "redrawn", #name, name }

static const struct {
    const char *kind;
    const char *name;
    uint32_t (*run)(struct work *work);
} cases[] = {
    KEPT(canvas),
    KEPT(opaque_canvas),
    KEPT(accumulation),
    KEPT(baked_at_launch),
    KEPT(baked_before_use),
    KEPT(baked_later),
    KEPT(every_third_frame),
    KEPT(atlas),
    KEPT(one_channel_cleared),
    KEPT(reattached),
    KEPT(cube_faces),
    KEPT(layers_and_levels),
    KEPT(kept_depth),
    KEPT(kept_stencil),
    KEPT(second_attachment),
    KEPT(ping_pong),
    KEPT(history),
    KEPT(sampled_onto_canvas),
    KEPT(blitted),
    KEPT(copied),
    KEPT(copied_as_image),
    KEPT(packed),
    KEPT(read_by_compute),
    KEPT(computed_canvas),
    KEPT(computed_history),
    KEPT(loaded_onto_canvas),
    KEPT(storage_buffer),
    KEPT(storage_from_binary),
    KEPT(storage_from_pipeline),
    KEPT(atomic_counter),
    KEPT(image_store),
    KEPT(transform_feedback),
    KEPT(exported_image),
    KEPT(imported_image),
    KEPT(loader_thread),
    KEPT(tiles_with_a_gap),
    KEPT(masked_by_depth),
    REDRAWN(offscreen_pass),
    REDRAWN(tested_pass),
    REDRAWN(uncleared_post_pass),
    REDRAWN(uncleared_scene),
    REDRAWN(computed_post_pass),
    REDRAWN(resolved),
    REDRAWN(split_screen),
    REDRAWN(cleared_after_use),
    REDRAWN(read_only_storage),
};

static struct work works[COUNT_OF(cases)];

static void set_up(void) {
    static const GLubyte texels[2][4] = {{255, 0, 0, 200}, {0, 255, 90, 100}};
    pattern = paint_new_texture(2, 1, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    mixing = paint_program(
        NULL,
        "uniform sampler2D first, second; varying vec2 place;\n"
        "void main() {\n"
        "    gl_FragColor = mix(texture2D(first, place), texture2D(second, place), 0.5);\n"
        "}");
    glUseProgram(mixing);
    glUniform1i(glGetUniformLocation(mixing, "second"), 1);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (struct work *work = works; work < works + COUNT_OF(works); work++) {
        glGenTextures(IMAGES, work->textures);
        for (size_t i = 0; i < IMAGES; i++) {
            glBindTexture(GL_TEXTURE_2D, work->textures[i]);
            glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
            work->framebuffers[i] = paint_new_framebuffer(work->textures[i]);
            paint_clear(0x102030);
        }
    }
}

static void draw(int frame) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!getenv("TEST_CASE") || scene_is_told("TEST_CASE", cases[i].name)) {
            works[i].frame = frame;
            printf("%s %s %08x\n", cases[i].kind, cases[i].name, cases[i].run(&works[i]));
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene_width, scene_height);
    paint_clear(0x000080);
    stroke(cell(frame));
}

const struct scene scene = {set_up, draw, .never_rests = true};
