/* Swaps with everything set that could upset an overlay, and prints what became of it. */
#include "tests/programs/support/observe.h"
#include "tests/programs/support/scene.h"

#include <stdio.h>

static const GLenum switches[] = {GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST, GL_STENCIL_TEST,
                                  GL_DEPTH_TEST,         GL_CULL_FACE,    GL_BLEND};
static GLuint buffer;
static GLuint framebuffer;
static GLuint sampler;
static GLuint feedback;
static GLuint query;
static PFNGLCLIPCONTROLEXTPROC clip_control;

static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar *message, const void *data) {
    (void)data;
    printf("message %x %x %u %x %.*s\n", source, type, id, severity, length, message);
}

static void set_up(void) {
    clip_control = (PFNGLCLIPCONTROLEXTPROC)eglGetProcAddress("glClipControlEXT");
    buffer = paint_new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 4096, NULL);
    framebuffer = paint_new_framebuffer(paint_new_texture(8, 8, 0));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glGenSamplers(1, &sampler);
    glGenQueries(1, &query);
    feedback = paint_program(NULL, NULL);
    glTransformFeedbackVaryings(feedback, 1, (const char *[]){"gl_Position"}, GL_SEPARATE_ATTRIBS);
    paint_link(feedback);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(print_message, NULL);
}

static void set_state(bool is_hostile) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        (is_hostile ? glEnable : glDisable)(switches[i]);
    }
    (is_hostile ? glEnableVertexAttribArray : glDisableVertexAttribArray)(2);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, is_hostile ? buffer : 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, is_hostile ? buffer : 0);
    glPixelStorei(GL_PACK_ROW_LENGTH, is_hostile ? 7 : 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, is_hostile ? 7 : 0);
    glBindSampler(0, is_hostile ? sampler : 0);
    glBindFramebuffer(GL_FRAMEBUFFER, is_hostile ? framebuffer : 0);
    glColorMask(!is_hostile, !is_hostile, !is_hostile, !is_hostile);
    clip_control(is_hostile ? GL_UPPER_LEFT_EXT : GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT);
    glViewport(1, 1, 2, 2);
    glScissor(1, 1, 2, 2);
}

static void draw(int frame) {
    paint_clear(frame);
    paint_fill((struct area){0.5F, 0.5F, 0.5F, 0.5F}, 0xffffff);
}

static void present(int frame) {
    (void)frame;
    set_state(true);
    glUseProgram(feedback);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    glBeginTransformFeedback(GL_TRIANGLES);
    glEnable(GL_FLOAT);
    scene_swap();
    GLenum error = glGetError();
    glDisable(GL_DEBUG_OUTPUT);
    printf("pending %x state %08x\n", error, observe_state());
    glEnable(GL_DEBUG_OUTPUT);
    glEndTransformFeedback();
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    GLuint passed;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    printf("samples passed %u\n", passed);
    set_state(false);
}

const struct scene scene = {set_up, draw, present};
