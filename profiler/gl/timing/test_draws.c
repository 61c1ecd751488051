#include "profiler/gl/timing/test_draws.h"

#include "base/number.h"
#include "gl/copy/quad.h"
#include "gl/copy/scratch.h"
#include "gl/guard.h"
#include "gl/hazards.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    COVERING_VERTICES = 3,
    HEAVY_VERTICES = 3 * 4096,
    MAX_FILLER_DRAWS = 32768,
};

/* GLSL ES 1.00 allows only a constant bound on a loop. */
#define CHURN(rounds)                                                                              \
    "uniform float " rounds                                                                        \
    ";\n"                                                                                          \
    "vec2 churn(vec2 p) {\n"                                                                       \
    "    for (int i = 0; i < 48; i++) {\n"                                                         \
    "        if (float(i) >= " rounds                                                              \
    ") break;\n"                                                                                   \
    "        p = sin(p.yx * 3.1 + p);\n"                                                           \
    "    }\n"                                                                                      \
    "    return p;\n"                                                                              \
    "}\n"

static const char vertex_source[] = CHURN("vertex_rounds")
    "attribute vec2 corner;\n"
    "varying vec2 position;\n"
    "void main() {\n"
    "    position = corner;\n"
    "    gl_Position = vec4(corner * 2.0 - 1.0 + churn(corner) * 0.0001, 0.0, 1.0);\n"
    "}\n";

static const char fragment_source[] = CHURN("fragment_rounds")
    "varying vec2 position;\n"
    "void main() {\n"
    "    gl_FragColor = vec4(churn(position), 0.5, 0.5);\n"
    "}\n";

bool test_draws_are_harmless(void) {
    return !gl_hazards(GL_HAZARDS_OF_DRAWING | GL_HAZARDS_OF_WAITING | GL_HAZARD_TIMING_QUERY |
                       GL_HAZARD_UNSAVED_STATE) &&
           gl_can_bind_again(GL_OBJECT_BUFFER, GL_ARRAY_BUFFER) &&
           gl_can_bind_again(GL_OBJECT_TEXTURE, GL_TEXTURE_2D);
}

struct job {
    void (*work)(void *data);
    void *data;
    struct error *error;
    bool is_done;
};

/* Blending keeps a driver from skipping the draws that a later one covers. */
static void run_job(void *data, const struct scratch *target) {
    struct job *job = data;
    struct quad quad;
    job->is_done =
        quad_begin_plain(&quad, (struct gl_program_recipe){vertex_source, fragment_source},
                         &target->level, job->error);
    if (job->is_done) {
        gl_Enable(GL_BLEND);
        gl_BlendEquation(GL_FUNC_ADD);
        gl_BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        job->work(job->data);
    }
    quad_end(&quad);
}

bool test_draws_run(int width, int height, void (*work)(void *data), void *data,
                    struct error *error) {
    assert(gl_guard_is_active());
    struct job job = {work, data, error};
    struct scratch target = scratch_create(GL_TEXTURE_2D, width, height);
    bool has_target = scratch_run_bound(&target, run_job, &job);
    scratch_delete(&target);
    return has_target ? job.is_done
                      : FAIL(error, "the driver refused a target for calibrating the timer");
}

/* The heavy vertices follow the three that cover the viewport. They all meet in one point. */
static void add_heavy_vertices(void) {
    static const GLfloat covering[COVERING_VERTICES][2] = {{0, 0}, {2, 0}, {0, 2}};
    size_t bytes = (COVERING_VERTICES + HEAVY_VERTICES) * sizeof *covering;
    void *corners = calloc(1, bytes);
    if (corners) {
        memcpy(corners, covering, sizeof covering);
        gl_BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, corners, GL_STATIC_DRAW);
    }
    free(corners);
}

void test_draws_choose(enum test_draw kind) {
    const GLfloat some = 8;
    const GLfloat many = 48;
    GLuint program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    gl_Uniform1f(gl_GetUniformLocation(program, "vertex_rounds"),
                 kind == TEST_DRAW_VERTICES ? many : 0);
    gl_Uniform1f(gl_GetUniformLocation(program, "fragment_rounds"), kind == TEST_DRAW_FILLER ? many
                                                                    : kind == TEST_DRAW_FRAGMENTS
                                                                        ? some
                                                                        : 0);
    if (kind == TEST_DRAW_VERTICES) {
        add_heavy_vertices();
    }
}

void test_draws_issue(enum test_draw kind, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (kind == TEST_DRAW_VERTICES) {
            gl_DrawArrays(GL_TRIANGLES, COVERING_VERTICES, HEAVY_VERTICES);
        } else {
            quad_draw();
        }
    }
}

struct fillers {
    size_t count;
    struct timer *timer;
};

static void draw_fillers(void *data) {
    const struct fillers *fillers = data;
    test_draws_choose(TEST_DRAW_FILLER);
    if (fillers->timer) {
        timer_stamp(fillers->timer);
    }
    test_draws_issue(TEST_DRAW_FILLER, fillers->count);
    if (fillers->timer) {
        timer_stamp(fillers->timer);
    }
    gl_Flush();
}

size_t test_draws_keep_gpu_busy(double ms, double draw_ms, struct timer *timer) {
    const double restoring_ms = 0.5; /* putting the state back after the draws */
    assert(draw_ms > 0);
    size_t count = 1 + (size_t)MIN_OF((ms + restoring_ms) / draw_ms, MAX_FILLER_DRAWS);
    bool is_done = test_draws_run(FILLER_SIDE, FILLER_SIDE, draw_fillers,
                                  &(struct fillers){count, timer}, &(struct error){0});
    return is_done ? count : 0;
}
