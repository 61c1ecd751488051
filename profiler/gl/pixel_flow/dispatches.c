/*
 * Compute dispatches. None is ever altered, but one that only fills images afresh passes pixels on
 * as a draw does. Whether it fills them is tried as in covering.h, on scratch images.
 */
#include "gl/formats.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/samplers.h"
#include "gl/shader_stores.h"
#include "profiler/gl/pixel_flow/context.h"
#include "profiler/gl/pixel_flow/covering.h"
#include "profiler/gl/pixel_flow/pixel_flow.h"
#include "profiler/gl/scratch_draw.h"
#include "profiler/gl/usage/usage.h"

enum {
    HAZARDS = GL_HAZARDS_OF_CALLS | GL_HAZARDS_OF_WAITING | GL_HAZARD_COUNTING_QUERY |
              GL_HAZARD_CONDITIONAL_RENDER | GL_HAZARD_UNKNOWN_COMMAND,
    OTHER_BACKGROUND = 0x3c, /* as every byte, a modest number in every format */
};

struct dispatch {
    const GLuint *groups;
    size_t count;
    struct output {
        struct gl_image_unit unit;
        struct sized_part image;
    } outputs[PERSISTENCE_MAX_TARGETS];
};

static bool is_2d(const struct gl_image_unit *unit) {
    return unit->type == GL_IMAGE_2D || unit->type == GL_INT_IMAGE_2D ||
           unit->type == GL_UNSIGNED_INT_IMAGE_2D;
}

/*
 * An integer that is read may be a lock or a link, and a made-up one could hang the GPU. A texture
 * that another context has deleted could not be bound again.
 */
static bool can_substitute(const struct output *output) {
    const struct gl_format *format = gl_format_find(output->unit.format);
    return is_2d(&output->unit) && output->image.width > 0 && format &&
           (output->unit.access == GL_WRITE_ONLY || !gl_format_is_integer(format)) &&
           gl_IsTexture(output->unit.texture);
}

/* Gives a picture of each output, which has no data if anything failed. */
static void dispatch_over(const struct dispatch *dispatch, int background,
                          struct pixels *pictures) {
    struct scratch scratches[PERSISTENCE_MAX_TARGETS];
    bool is_ready = true;
    for (size_t i = 0; i < dispatch->count; i++) {
        const struct sized_part *image = &dispatch->outputs[i].image;
        struct gl_image_unit unit = dispatch->outputs[i].unit;
        scratches[i] = scratch_create_filled(unit.format, image->width, image->height, background);
        unit.texture = gl_own_name(&scratches[i].held);
        unit.level = 0;
        unit.layer = 0;
        gl_image_unit_bind(&unit);
        /* After a failed bind, the app's own image would be written. */
        is_ready &= !gl_guard_failed() && unit.texture != 0;
    }
    if (is_ready) {
        gl_DispatchCompute(dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
        gl_MemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    }
    for (size_t i = 0; i < dispatch->count; i++) {
        gl_image_unit_bind(&dispatch->outputs[i].unit);
        if (is_ready) {
            scratch_read(&scratches[i], &pictures[i]);
        }
        scratch_delete(&scratches[i]);
    }
}

static bool fills_its_outputs(const struct dispatch *dispatch) {
    bool fills = dispatch->groups && !gl_hazards(HAZARDS);
    for (size_t i = 0; fills && i < dispatch->count; i++) {
        fills = can_substitute(&dispatch->outputs[i]);
    }
    if (!fills) {
        return false;
    }
    struct pixels pictures[2][PERSISTENCE_MAX_TARGETS] = {0};
    statistics_drop(&gl_current->usage->statistics);
    struct gl_guard guard = gl_guard_begin();
    dispatch_over(dispatch, 0, pictures[0]);
    dispatch_over(dispatch, OTHER_BACKGROUND, pictures[1]);
    gl_guard_end(guard);
    for (size_t i = 0; i < dispatch->count; i++) {
        fills &= scratch_count_differing(&pictures[0][i], &pictures[1][i]) == 0;
    }
    return fills;
}

/* False if it has no output that vhud can see, or too many. */
static bool sort_images(GLuint program, struct dispatch *dispatch,
                        struct pixel_operation *operation) {
    struct gl_image_unit units[MAX_IMAGE_UNITS];
    size_t count = gl_image_units(program, units);
    for (const struct gl_image_unit *unit = units; unit < units + count; unit++) {
        if (unit->access == GL_READ_ONLY) {
            parts_add_texture(operation, unit->texture);
            continue;
        }
        if (dispatch->count == COUNT_OF(dispatch->outputs)) {
            return false;
        }
        GLint layer = !is_2d(unit) ? IMAGE_ALL_LAYERS : unit->is_layered ? 0 : unit->layer;
        struct sized_part image =
            parts_of_object(GL_OBJECT_TEXTURE, unit->texture, unit->level, layer);
        dispatch->outputs[dispatch->count++] = (struct output){*unit, image};
        operation->written[operation->written_count++] = image.part;
    }
    return dispatch->count > 0;
}

static bool track_through_images(GLuint program, const GLuint *groups) {
    struct dispatch dispatch = {groups};
    struct pixel_operation operation = {0};
    parts_add_sampled(&operation, true);
    if (!sort_images(program, &dispatch, &operation)) {
        return false;
    }
    operation.signature = groups ? id_hash(program, groups, 3 * sizeof *groups) | 1 : 0;
    if (persistence_add(&operation) == PERSISTENCE_TRY_COVERING) {
        operation.covering = fills_its_outputs(&dispatch) ? COVERING_YES : COVERING_NO;
        persistence_add(&operation);
    }
    /* These count as read only now, when any that it fills are fresh. */
    operation.signature = 0;
    operation.sampled_count = 0;
    for (size_t i = 0; i < dispatch.count; i++) {
        if (dispatch.outputs[i].unit.access == GL_READ_WRITE) {
            parts_add_texture(&operation, dispatch.outputs[i].unit.texture);
        }
    }
    persistence_add(&operation);
    return true;
}

void pixel_flow_dispatch(const GLuint *groups) {
    if (!pixel_flow_is_on() || !pixel_flow_enter_context()) {
        return;
    }
    covering_end();
    GLuint program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    bool is_known = program && !gl_hazards(GL_HAZARD_UNLINKED_PROGRAM);
    if (is_known && gl_program_stores_to_images_alone(program) &&
        track_through_images(program, groups)) {
        return;
    }
    struct pixel_operation operation = {.writes_elsewhere = true};
    parts_add_sampled(&operation, is_known);
    parts_add_images(&operation, is_known ? program : 0);
    persistence_add(&operation);
}
