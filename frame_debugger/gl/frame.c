#include "frame_debugger/gl/frame.h"

#include "gl/context.h"
#include "gl/formats.h"
#include "gl/program_variant.h"
#include "gl/wait.h"

#include <stdlib.h>
#include <string.h>

bool frame_go_to_binding(const struct gl_binding *binding) {
    if (memcmp(binding, &gl_current_binding, sizeof *binding) == 0) {
        return true;
    }
    /* So that the next context sees all that this one has done. */
    if (gl_current) {
        gl_wait();
    }
    return binding->make_current(binding);
}

bool frame_go_to(const struct frame_place *place) {
    return frame_go_to_binding(&place->binding) && gl_current;
}

uint64_t frame_object_id(const struct frame_place *place, struct gl_object object) {
    const int place_shift = 48;
    bool is_container = object.kind == GL_OBJECT_FRAMEBUFFER ||
                        object.kind == GL_OBJECT_VERTEX_ARRAY ||
                        object.kind == GL_OBJECT_FEEDBACK || object.kind == GL_OBJECT_PIPELINE;
    const struct frame_place *owner =
        is_container || !object.name ? place->of_context : place->of_share_group;
    return gl_object_id(object) | (uint64_t)owner->number << place_shift;
}

struct frame_object *frame_find_object(const struct frame *frame, const struct frame_place *place,
                                       struct gl_object object) {
    return id_map_get(&frame->objects_by_id, frame_object_id(place, object));
}

struct frame_attachments frame_window_attachments(const struct frame_place *place) {
    const struct window_config *shape = &place->of_surface->window;
    struct frame_attachments window = {.count = shape->width > 0};
    window.images[0] =
        (struct frame_image){{{0}}, window_level(shape), place, GL_COLOR_ATTACHMENT0};
    struct gl_level depth = window_depth_level(shape);
    GLbitfield aspects = window.count ? gl_format_aspects(depth.internal_format) : 0;
    if (aspects & GL_DEPTH_BUFFER_BIT) {
        window.images[window.count++] =
            (struct frame_image){{{0}}, depth, place, GL_DEPTH_ATTACHMENT};
    }
    if (aspects & GL_STENCIL_BUFFER_BIT) {
        window.images[window.count++] =
            (struct frame_image){{{0}}, depth, place, GL_STENCIL_ATTACHMENT};
    }
    return window;
}

bool frame_image_equal(const struct frame_image *first, const struct frame_image *second) {
    const struct attachment *image = &first->attachment;
    bool has_one_owner = image->object.name
                             ? first->place->of_share_group == second->place->of_share_group
                             : first->place->of_surface == second->place->of_surface;
    return has_one_owner && attachment_equal(image, &second->attachment) &&
           attachment_aspect(first->point) == attachment_aspect(second->point) &&
           memcmp(&first->level, &second->level, sizeof first->level) == 0;
}

void frame_begin_guards(struct frame *frame) {
    ARRAY_FOR_EACH (each, &frame->places) {
        struct frame_place *place = *each;
        place->is_guarded = place->of_context == place && frame_go_to(place);
        if (place->is_guarded) {
            place->guard = gl_guard_begin();
        }
    }
    frame_go_to(frame->last_place);
}

void frame_end_guards(struct frame *frame) {
    ARRAY_FOR_EACH (each, &frame->places) {
        if ((*each)->is_guarded && frame_go_to(*each)) {
            gl_guard_end((*each)->guard);
        }
    }
    frame_go_to(frame->last_place);
}

/* Deleting detaches from whatever is bound, and the app's delete has already had that effect. */
static void carry_out_delete(struct gl_object deleted) {
    struct version_binding framebuffer = version_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER});
    struct version_binding arrays = version_bind((struct gl_object){GL_OBJECT_VERTEX_ARRAY});
    gl_object_delete(deleted);
    version_unbind(&arrays);
    version_unbind(&framebuffer);
}

static void release_at(const struct frame *frame, struct frame_place *place) {
    /* With no context current, the copies are forgotten and not deleted. */
    bool is_reached = frame_go_to(place);
    struct gl_context *current = gl_current;
    gl_current = is_reached ? current : NULL;
    struct gl_guard guard = is_reached ? gl_guard_begin() : (struct gl_guard){0};
    ARRAY_FOR_EACH (each, &frame->objects) {
        struct frame_object *object = *each;
        if (object->place != place) {
            continue;
        }
        version_finish(&object->before);
        version_finish(&object->after);
        if (object->substitute && is_reached) {
            gl_object_delete((struct gl_object){GL_OBJECT_BUFFER, object->substitute});
        }
        if (object->is_deleted && is_reached) {
            carry_out_delete(object->object);
        }
    }
    window_version_finish(&place->window_before);
    window_version_finish(&place->window_after);
    if (is_reached) {
        gl_program_variant_tidy(false);
        gl_guard_end(guard);
    }
    gl_current = current;
    ARRAY_FINISH(&place->state_before);
    ARRAY_FINISH(&place->state_after);
}

void frame_release_objects(struct frame *frame) {
    struct gl_binding app = gl_current_binding;
    ARRAY_FOR_EACH (place, &frame->places) {
        release_at(frame, *place);
    }
    frame_go_to_binding(&app);
    ARRAY_FINISH(&frame->places);
    ARRAY_FINISH(&frame->objects);
    ARRAY_FINISH(&frame->substituted);
    id_map_finish(&frame->objects_by_id, NULL);
}

void frame_destroy(struct frame *frame) {
    frame_release_objects(frame);
    ARRAY_FINISH(&frame->base.summary.events);
    ARRAY_FINISH(&frame->base.summary.targets);
    ARRAY_FINISH(&frame->base.summary.draws);
    ARRAY_FINISH(&frame->calls);
    ARRAY_FINISH(&frame->target_images);
    ARRAY_FINISH(&frame->color_images);
    arena_finish(&frame->arena);
    free(frame);
}
