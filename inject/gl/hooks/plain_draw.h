/*
 * The fast path for the commonest draw: one run of triangles, to the last draw's target, with
 * nothing watching or altering it. It counts just what dispatch_draw would.
 */
#pragma once

#include "gl/restart.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/hooks/dispatch.h"
#include "inject/gl/hooks/first_draws.h"
#include "inject/gl/surface.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/usage/usage.h"

/* 0 for any other draw. */
static ALWAYS_INLINE uint64_t plain_draw_triangles(GLenum mode, GLsizei vertices) {
    if (vertices < 3) {
        return 0;
    }
    if (mode == GL_TRIANGLES) {
        return (unsigned)vertices / 3;
    }
    bool is_strip = mode == GL_TRIANGLE_STRIP || mode == GL_TRIANGLE_FAN;
    return is_strip ? (unsigned)vertices - 2 : 0;
}

/* `type` is that of the indices, or GL_NONE. */
static ALWAYS_INLINE bool plain_draw_is_one_run(const struct gl_context *context, GLenum type) {
    const struct usage *usage = context->usage;
    return type == GL_NONE || !context->restart.is_on ||
           (usage->bindings[BINDING_ELEMENTS].epoch == usage->epoch &&
            gl_restart_leaves_whole(context, type, usage->bindings[BINDING_ELEMENTS].value));
}

static ALWAYS_INLINE bool plain_draw_is_left_alone(const struct gl_context *context) {
    const struct gl_surface *surface = gl_surface_current;
    return !context->compiling.mode && !context->legacy_draw.is_open && !slow_path_is_on() &&
           !first_draws_program && !override_is_needed(capture_experiments()) &&
           (!surface || sampler_is_idle(&surface->base.sampler) ||
            context->usage->draws < context->usage->next_sampled_draw);
}

/* Counts it, and returns the driver's function. NULL, with nothing done, if it is not plain. */
static ALWAYS_INLINE gl_function plain_draw(enum gl_id id, GLenum mode, GLsizei vertices,
                                            GLsizei instances, GLenum type) {
    const struct gl_context *context = gl_current;
    struct usage *usage = context ? context->usage : NULL;
    if (!usage || !usage->is_same_target || instances <= 0 || !plain_draw_is_left_alone(context) ||
        !plain_draw_is_one_run(context, type)) {
        return NULL;
    }
    gl_function function = gl_function_table_get(gl_driver_table, id);
    uint64_t triangles = plain_draw_triangles(mode, vertices) * (uint64_t)instances;
    uint64_t all_vertices = (uint64_t)vertices * (uint64_t)instances;
    if (!function || !triangles) {
        return NULL;
    }
    if (usage_is_small_batch((int64_t)all_vertices, (int64_t)triangles)) {
        /* The first of a frame is kept as evidence. */
        if (usage->findings[FINDING_SMALL_BATCH].count == 0) {
            return NULL;
        }
        usage->findings[FINDING_SMALL_BATCH].count++;
    }
    usage->draws++;
    struct thread_tally *tally = tally_of_thread;
    tally_add_to(tally, TALLY_CALLS, 1);
    tally_add_to(tally, TALLY_DRAWS, 1);
    tally_add_to(tally, tally_batch_bin(triangles), 1);
    tally_add_to(tally, TALLY_TRIANGLES, triangles);
    tally_add_to(tally, TALLY_VERTICES, all_vertices);
    tally_add_to(tally, TALLY_INSTANCES, (uint64_t)instances);
    return function;
}
