/*
 * Shaders that write to buffers and images, transform feedback, and a persistent map that a worker
 * keeps counting in. The shaders only add, so their order does not matter.
 */
#include "tests/programs/clock/kernel_clock.h"
#include "tests/programs/replay/random/random.h"
#include "tests/programs/support/observe.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    WORDS = 8
};

#define STORES                                                                                     \
    "layout(std430, binding = 0) buffer Mapped { uint step; uint worked; uint sums[8]; };\n"       \
    "layout(std430, binding = 1) buffer Plain { uint totals[8]; };\n"                              \
    "layout(r32ui, binding = 0) uniform highp uimage2D picture;\n"                                 \
    "layout(r32ui, binding = 1) uniform highp uimageBuffer texels;\n"                              \
    "void add(uint place) {\n"                                                                     \
    "    atomicAdd(sums[place % 8u], step);\n"                                                     \
    "    atomicAdd(totals[place % 7u], place);\n"                                                  \
    "    imageAtomicAdd(picture, ivec2(place % 5u, 0), step);\n"                                   \
    "    imageAtomicAdd(texels, int(place % 3u), 1u);\n"                                           \
    "}\n"

static struct mapped {
    GLuint step;
    volatile GLuint worked;
    GLuint sums[WORDS];
    GLfloat corners[4][2];
} * mapped;

static GLuint mapped_buffer;
static GLuint plain[2];
static GLuint captured[2];
static GLuint picture_framebuffer;
static GLuint computer;
static GLuint adder;
static GLuint shower;
static GLuint grower;
static pthread_t worker;
static atomic_bool is_ending;
static atomic_uint disturbed;

static void *work(void *unused) {
    for (GLuint count = 0; !is_ending; count++) {
        disturbed += mapped->worked != count;
        mapped->worked = count + 1;
        kernel_usleep(500);
    }
    return unused;
}

static void make_programs(void) {
    computer = tools_compute_program(TOOLS_GLSL STORES
                                     "layout(local_size_x = 4) in;\n"
                                     "void main() { add(gl_GlobalInvocationID.x); }");
    adder = tools_fragment_program(TOOLS_GLSL STORES
                                   "out vec4 color;\n"
                                   "void main() { add(uint(gl_FragCoord.x)); color = vec4(0.2); }");
    shower = tools_fragment_program(
        TOOLS_GLSL
        "layout(std140, binding = 0) uniform Mapped { uvec4 words; };\n"
        "layout(binding = 1) uniform highp usampler2D picture;\n"
        "layout(binding = 2) uniform highp usamplerBuffer texels;\n"
        "out vec4 color;\n"
        "void main() {\n"
        "    uint seen = texelFetch(picture, ivec2(0), 0).x;\n"
        "    color = vec4(uvec4(words.xz, seen, texelFetch(texels, 0).x) % 256u) / 255.0;\n"
        "}");
    grower = glCreateProgram();
    paint_attach(grower, GL_VERTEX_SHADER,
                 TOOLS_GLSL
                 "in vec2 corner; out vec2 grown;\n"
                 "void main() { grown = corner + 1.0; gl_Position = vec4(0); }");
    paint_attach(grower, GL_FRAGMENT_SHADER, TOOLS_GLSL "void main() {}");
    glTransformFeedbackVaryings(grower, 1, &(const char *){"grown"}, GL_INTERLEAVED_ATTRIBS);
    paint_link(grower);
}

static GLuint new_zeroed(void) {
    return paint_new_buffer(GL_COPY_WRITE_BUFFER, WORDS * sizeof(GLuint), (GLuint[WORDS]){0});
}

static void set_up(void) {
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    make_programs();
    mapped_buffer = tools_new_storage(GL_UNIFORM_BUFFER, sizeof *mapped, access);
    mapped = glMapBufferRange(GL_UNIFORM_BUFFER, 0, sizeof *mapped, access);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, mapped_buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, mapped_buffer);
    for (int i = 0; i < 2; i++) {
        plain[i] = new_zeroed();
        captured[i] = new_zeroed();
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, plain[0]);
    glActiveTexture(GL_TEXTURE1);
    GLuint picture = tools_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, WORDS, 1);
    picture_framebuffer = paint_new_framebuffer(picture);
    glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){0});
    glBindImageTexture(0, picture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glActiveTexture(GL_TEXTURE2);
    GLuint texels = tools_new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, plain[1]);
    glBindImageTexture(1, texels, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glActiveTexture(GL_TEXTURE0);
    pthread_create(&worker, NULL, work, NULL);
}

static void wait_for_gpu(void) {
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glFinish();
}

static void change_step(void) {
    wait_for_gpu();
    mapped->step = random_pick(100);
}

static void dispatch(void) {
    glUseProgram(computer);
    glDispatchCompute(1 + random_pick(3), 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void use_for_a_part(GLuint program) {
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "area"), random_fraction() / 2, 0.25F, 0.25F, 0.25F);
}

static void draw_and_store(void) {
    use_for_a_part(adder);
    random_draw();
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void show_stores(void) {
    use_for_a_part(shower);
    random_draw();
}

static void draw_from_map(void) {
    wait_for_gpu();
    for (int i = 0; i < 4; i++) {
        mapped->corners[i][0] = (GLfloat)(i & 1) * 0.5F + random_fraction() * 0.4F;
        mapped->corners[i][1] = (GLfloat)(i >> 1) * 0.5F + random_fraction() * 0.4F;
    }
    random_bind_texture();
    glBindBuffer(GL_ARRAY_BUFFER, mapped_buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (void *)offsetof(struct mapped, corners));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    random_count_draw();
}

static void swap_plain_buffers(void) {
    unsigned first = random_pick(2);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, plain[first]);
    glActiveTexture(GL_TEXTURE2);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, plain[!first]);
    glActiveTexture(GL_TEXTURE0);
}

static void capture(void) {
    unsigned from = random_pick(2);
    glUseProgram(grower);
    glBindBuffer(GL_ARRAY_BUFFER, captured[from]);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured[!from]);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, WORDS / 2);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    random_count_draw();
}

static void call(void) {
    static void (*const calls[])(void) = {
        change_step,   dispatch,           draw_and_store, show_stores,
        draw_from_map, swap_plain_buffers, capture,
    };
    calls[random_pick(COUNT_OF(calls))]();
    random_use_main_program();
}

static uint32_t observe_buffer(uint32_t sum, GLuint buffer) {
    const GLsizeiptr size = WORDS * sizeof(GLuint);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    sum = observe_bytes(sum, glMapBufferRange(GL_COPY_READ_BUFFER, 0, size, GL_MAP_READ_BIT), size);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    return sum;
}

static void end_frame(int frame) {
    GLuint texels[WORDS][4];
    /* The map goes with the context. */
    if (frame == scene_told_number("TEST_FRAMES", 8)) {
        is_ending = true;
        pthread_join(worker, NULL);
    }
    wait_for_gpu();
    glBindFramebuffer(GL_FRAMEBUFFER, picture_framebuffer);
    glReadPixels(0, 0, WORDS, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, texels);
    printf("kept map %08x image %08x buffers %08x feedback %08x disturbed %u\n",
           observe_bytes(1, mapped->sums, sizeof mapped->sums),
           observe_bytes(1, texels, sizeof texels),
           observe_buffer(observe_buffer(1, plain[0]), plain[1]),
           observe_buffer(observe_buffer(1, captured[0]), captured[1]), (unsigned)disturbed);
}

const struct random_part random_stores = {set_up, NULL, call, end_frame};
