/*
 * Every use of a mapped buffer, and a worker that has all the maps to itself during each swap. It
 * keeps changing every byte that it may, and counts the bytes that anything else changes.
 * TEST_FLUSH=1 flushes by hand instead of mapping coherently.
 */
#include "tests/programs/clock/kernel_clock.h"
#include "tests/programs/replay/tools.h"
#include "tests/programs/support/observe.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    BYTES = 256
};

enum use {
    UNIFORMS,
    VERTICES,
    INDICES,
    COMMANDS,
    TEXELS,
    STORAGE,
    COUNTER,
    IMAGE,
    FEEDBACK,
    READ_BACK,
    UPLOAD,
    /* These two are mapped from the end of one frame to the start of the next. */
    BRIEF_WRITE,
    BRIEF_READ,
    USE_COUNT,
};

static struct map {
    GLuint buffer;
    GLuint *words;
    bool is_read_only;
} maps[USE_COUNT];

static bool flushes;
static GLuint arrays;
static GLuint square_arrays;
static GLuint updater;
static GLuint capturer;
static GLuint shower;
static GLuint picture;
static sem_t has_started;
static atomic_bool is_swapping;
static unsigned disturbed;

static void map_for_good(enum use use, GLenum target, GLbitfield access) {
    bool is_flushed = flushes && (access & GL_MAP_WRITE_BIT);
    access |= GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | (flushes ? 0 : GL_MAP_COHERENT_BIT);
    maps[use].buffer = tools_new_storage(target, BYTES, access | GL_DYNAMIC_STORAGE_BIT);
    maps[use].words =
        glMapBufferRange(target, 0, BYTES, access | (is_flushed ? GL_MAP_FLUSH_EXPLICIT_BIT : 0));
    maps[use].is_read_only = !(access & GL_MAP_WRITE_BIT);
}

static void flush(enum use use) {
    if (flushes && !maps[use].is_read_only) {
        glBindBuffer(GL_COPY_READ_BUFFER, maps[use].buffer);
        glFlushMappedBufferRange(GL_COPY_READ_BUFFER, 0, BYTES);
    }
}

static void wait_for_gpu(void) {
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glFinish();
}

static void put(enum use use, const void *data, size_t size) {
    wait_for_gpu();
    memcpy(maps[use].words, data, size);
    flush(use);
}

static void make_programs(void) {
    updater = tools_compute_program(
        TOOLS_GLSL
        "layout(local_size_x = 1) in;\n"
        "layout(std430, binding = 0) buffer Storage { uint total; uint step; };\n"
        "layout(binding = 0) uniform atomic_uint counter;\n"
        "layout(r32ui, binding = 0) uniform highp uimageBuffer image;\n"
        "void main() {\n"
        "    total += step + atomicCounterIncrement(counter);\n"
        "    imageStore(image, 0, imageLoad(image, 0) + total);\n"
        "}");
    shower = tools_fragment_program(
        TOOLS_GLSL
        "layout(std140, binding = 0) uniform Uniforms { uvec4 red; };\n"
        "layout(binding = 1) uniform highp usamplerBuffer green;\n"
        "layout(binding = 2) uniform highp usamplerBuffer blue;\n"
        "out vec4 color;\n"
        "void main() {\n"
        "    uvec3 bytes = uvec3(red.x, texelFetch(green, 0).x, texelFetch(blue, 0).x);\n"
        "    color = vec4(vec3(bytes % 256u) / 255.0, 1);\n"
        "}");
    capturer = glCreateProgram();
    paint_attach(capturer, GL_VERTEX_SHADER,
                 TOOLS_GLSL
                 "uniform int number; flat out int kept; void main() { kept = number; }");
    paint_attach(capturer, GL_FRAGMENT_SHADER, TOOLS_GLSL "void main() {}");
    glTransformFeedbackVaryings(capturer, 1, &(const char *){"kept"}, GL_INTERLEAVED_ATTRIBS);
    paint_link(capturer);
}

static GLuint map_texture(enum use use, GLenum unit) {
    map_for_good(use, GL_TEXTURE_BUFFER, GL_MAP_WRITE_BIT);
    glActiveTexture(unit);
    GLuint texture = tools_new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, maps[use].buffer);
    glActiveTexture(GL_TEXTURE0);
    return texture;
}

static void map_base(enum use use, GLenum target) {
    map_for_good(use, target, GL_MAP_WRITE_BIT);
    glBindBufferBase(target, 0, maps[use].buffer);
}

static void set_up(void) {
    flushes = scene_is_told("TEST_FLUSH", "1");
    sem_init(&has_started, 0, 0);
    make_programs();
    picture = paint_new_texture(4, 4, 0);
    square_arrays = (GLuint)observe_integer(GL_VERTEX_ARRAY_BINDING);
    glGenVertexArrays(1, &arrays);
    glBindVertexArray(arrays);
    map_for_good(VERTICES, GL_ARRAY_BUFFER, GL_MAP_WRITE_BIT);
    glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, 0);
    glVertexAttribBinding(0, 3);
    glBindVertexBuffer(3, maps[VERTICES].buffer, 0, 2 * sizeof(GLfloat));
    glEnableVertexAttribArray(0);
    map_for_good(INDICES, GL_ELEMENT_ARRAY_BUFFER, GL_MAP_WRITE_BIT);
    map_for_good(COMMANDS, GL_DRAW_INDIRECT_BUFFER, GL_MAP_WRITE_BIT);
    map_base(UNIFORMS, GL_UNIFORM_BUFFER);
    map_base(STORAGE, GL_SHADER_STORAGE_BUFFER);
    map_base(COUNTER, GL_ATOMIC_COUNTER_BUFFER);
    map_base(FEEDBACK, GL_TRANSFORM_FEEDBACK_BUFFER);
    map_texture(TEXELS, GL_TEXTURE1);
    glBindImageTexture(0, map_texture(IMAGE, GL_TEXTURE2), 0, 0, 0, GL_READ_WRITE, GL_R32UI);
    map_for_good(READ_BACK, GL_COPY_READ_BUFFER, 0);
    map_for_good(UPLOAD, GL_COPY_READ_BUFFER, GL_MAP_WRITE_BIT);
    maps[BRIEF_WRITE].buffer =
        tools_new_storage(GL_COPY_READ_BUFFER, BYTES, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    maps[BRIEF_READ].buffer = paint_new_buffer(GL_COPY_READ_BUFFER, BYTES, (char[BYTES]){0});
    maps[BRIEF_READ].is_read_only = true;
}

static void unmap_briefly_mapped(void) {
    for (enum use use = BRIEF_WRITE; use < USE_COUNT && maps[use].words; use++) {
        glBindBuffer(GL_COPY_READ_BUFFER, maps[use].buffer);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
}

static void map_briefly(enum use use) {
    GLbitfield access = GL_MAP_READ_BIT | (maps[use].is_read_only ? 0 : GL_MAP_WRITE_BIT);
    glBindBuffer(GL_COPY_READ_BUFFER, maps[use].buffer);
    maps[use].words = glMapBufferRange(GL_COPY_READ_BUFFER, 0, BYTES, access);
}

static void draw_stripe(GLuint stripe, GLuint frame) {
    GLfloat top = (GLfloat)(frame + stripe) / 16;
    const GLfloat corners[] = {0, top, 1, top, 0, 1, 1, 1};
    const GLuint indices[] = {stripe, 1, 2, 3};
    const GLuint command[] = {3, 1, 0, 0, 0};
    put(VERTICES, corners, sizeof corners);
    put(INDICES, indices, 3 * sizeof *indices);
    put(COMMANDS, command, sizeof command);
    put(UNIFORMS, &(GLuint){frame * 20 + stripe}, sizeof(GLuint));
    put(TEXELS, &(GLuint){frame * 9 + stripe}, sizeof(GLuint));
    put(COUNTER, &frame, sizeof frame);
    maps[STORAGE].words[1] = frame + stripe;
    flush(STORAGE);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 64, sizeof frame, &frame);
    glUseProgram(updater);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glUseProgram(shower);
    glUniform4f(glGetUniformLocation(shower, "area"), (GLfloat)stripe / 6, 0, 0.5F, 1);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
}

static void capture(int frame) {
    glUseProgram(capturer);
    glUniform1i(glGetUniformLocation(capturer, "number"), frame);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 1);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
}

static void read_back(enum use use) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, maps[use].buffer);
    glReadPixels(2, scene_height / 2 + 4, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void show_upload(enum use use, GLfloat left) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, maps[use].buffer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    paint_texture((struct area){left, 0.9F, 0.2F, 0.1F}, picture);
}

static void draw(int frame) {
    unmap_briefly_mapped();
    paint_clear(0);
    glBindVertexArray(arrays);
    draw_stripe(0, (GLuint)frame);
    draw_stripe(3, (GLuint)frame);
    capture(frame);
    read_back(READ_BACK);
    read_back(BRIEF_READ);
    glBindVertexArray(square_arrays);
    put(UPLOAD, &(GLuint){0x102030U * (GLuint)frame}, sizeof(GLuint));
    show_upload(UPLOAD, 0);
    show_upload(BRIEF_WRITE, 0.5F);
    map_briefly(BRIEF_WRITE);
    map_briefly(BRIEF_READ);
    maps[BRIEF_WRITE].words[frame % 16] = 0x302010U * (GLuint)frame;
    wait_for_gpu();
}

static void *work(void *unused) {
    GLubyte found[USE_COUNT][BYTES];
    for (size_t use = 0; use < USE_COUNT; use++) {
        memcpy(found[use], maps[use].words, BYTES);
    }
    GLubyte added = 0;
    for (bool is_first = true, goes_on = true; goes_on; is_first = false) {
        goes_on = is_swapping;
        GLubyte next = goes_on ? added % 200 + 1 : 0;
        for (size_t use = 0; use < USE_COUNT; use++) {
            volatile GLubyte *bytes = (GLubyte *)maps[use].words;
            bool writes = !maps[use].is_read_only;
            for (size_t i = 0; i < BYTES; i++) {
                disturbed += bytes[i] != (GLubyte)(found[use][i] + writes * added);
                if (writes) {
                    bytes[i] = found[use][i] + next;
                }
            }
        }
        added = next;
        if (is_first) {
            sem_post(&has_started);
        }
        kernel_usleep(100);
    }
    return unused;
}

static void present(int frame) {
    pthread_t worker;
    is_swapping = true;
    pthread_create(&worker, NULL, work, NULL);
    sem_wait(&has_started);
    scene_swap();
    is_swapping = false;
    pthread_join(worker, NULL);
    printf("frame %d disturbed %u maps", frame, disturbed);
    for (enum use use = 0; use < USE_COUNT; use++) {
        printf(" %08x", observe_bytes(1, maps[use].words, BYTES));
        if (use < BRIEF_WRITE) {
            flush(use);
        }
    }
    printf("\nvertices in buffer %u\n", maps[VERTICES].buffer);
}

const struct scene scene = {set_up, draw, present};
