#include "frame_debugger/gl/frame.h"

#include "base/log.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/formats.h"
#include "gl/program_variant.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool frame_make_native_current(const struct gl_binding *native) {
    if (memcmp(native, &gl_current_binding, sizeof *native) == 0) {
        return true;
    }
    /* So that the next context sees all that this one has done. */
    if (gl_current) {
        gl_Finish();
    }
    bool is_current = native->make_current(native);
    if (!is_current) {
        log_debug(LOG_APP, "a context of the captured frame cannot be made current");
    }
    return is_current;
}

bool frame_make_current(const struct frame_binding *binding) {
    return frame_make_native_current(&binding->native) && gl_current;
}

uint64_t frame_object_id(const struct frame_binding *binding, struct gl_object object) {
    const int binding_shift = 48;
    bool is_container = object.kind == GL_OBJECT_FRAMEBUFFER ||
                        object.kind == GL_OBJECT_VERTEX_ARRAY ||
                        object.kind == GL_OBJECT_FEEDBACK || object.kind == GL_OBJECT_PIPELINE;
    const struct frame_binding *owner =
        is_container || !object.name ? binding->first_of_context : binding->first_of_share_group;
    return gl_object_id(object) | (uint64_t)owner->number << binding_shift;
}

struct frame_object *frame_find_object(const struct frame *frame,
                                       const struct frame_binding *binding,
                                       struct gl_object object) {
    return id_map_get(&frame->objects_by_id, frame_object_id(binding, object));
}

struct frame_attachments frame_window_attachments(const struct frame_binding *binding) {
    const struct window_config *config = &binding->first_of_surface->window;
    struct frame_attachments window = {.count = config->width > 0};
    window.images[0] =
        (struct frame_image){{{0}}, window_level(config), binding, GL_COLOR_ATTACHMENT0};
    struct gl_level depth = window_depth_level(config);
    GLbitfield aspects = window.count ? gl_format_aspects(depth.internal_format) : 0;
    if (aspects & GL_DEPTH_BUFFER_BIT) {
        window.images[window.count++] =
            (struct frame_image){{{0}}, depth, binding, GL_DEPTH_ATTACHMENT};
    }
    if (aspects & GL_STENCIL_BUFFER_BIT) {
        window.images[window.count++] =
            (struct frame_image){{{0}}, depth, binding, GL_STENCIL_ATTACHMENT};
    }
    return window;
}

bool frame_image_equal(const struct frame_image *first, const struct frame_image *second) {
    const struct attachment *image = &first->attachment;
    bool has_one_owner =
        image->object.name
            ? first->binding->first_of_share_group == second->binding->first_of_share_group
            : first->binding->first_of_surface == second->binding->first_of_surface;
    return has_one_owner && attachment_equal(image, &second->attachment) &&
           attachment_aspect(first->point) == attachment_aspect(second->point) &&
           memcmp(&first->level, &second->level, sizeof first->level) == 0;
}

struct frame_image frame_image_at_layer(const struct frame_image *image, GLint layer) {
    struct layer_range layers = frame_image_layers(image);
    struct frame_image one = *image;
    layer = MAX_OF(MIN_OF(layer, layers.first + layers.count - 1), layers.first);
    one.attachment = attachment_at_layer(&image->attachment, layer);
    one.level.target = one.attachment.face ? one.attachment.face : one.level.target;
    return one;
}

void frame_begin_guards(struct frame *frame) {
    assert(!frame->has_guards);
    frame->has_guards = true;
    ARRAY_FOR_EACH (each, &frame->bindings) {
        struct frame_binding *binding = *each;
        binding->is_guarded = binding->first_of_context == binding && frame_make_current(binding);
        if (binding->is_guarded) {
            binding->guard = gl_guard_begin();
        }
    }
    frame_make_current(frame->last_binding);
}

void frame_end_guards(struct frame *frame) {
    assert(frame->has_guards);
    frame->has_guards = false;
    ARRAY_FOR_EACH (each, &frame->bindings) {
        if ((*each)->is_guarded && frame_make_current(*each)) {
            gl_guard_end((*each)->guard);
        }
    }
    frame_make_current(frame->last_binding);
}

/* Deleting detaches from whatever is bound, and the app's delete has already had that effect. */
static void carry_out_delete(struct gl_object deleted) {
    struct snapshot_binding framebuffer = snapshot_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER});
    struct snapshot_binding arrays = snapshot_bind((struct gl_object){GL_OBJECT_VERTEX_ARRAY});
    gl_object_delete(deleted);
    snapshot_unbind(&arrays);
    snapshot_unbind(&framebuffer);
}

static void release_object(struct frame_object *entry) {
    snapshot_finish(&entry->before);
    snapshot_finish(&entry->after);
    snapshot_finish(&entry->blank);
    if (entry->substitute && gl_current) {
        gl_object_delete((struct gl_object){entry->object.kind, entry->substitute});
    }
    if (entry->is_deleted && gl_current) {
        carry_out_delete(entry->object);
    }
    entry->substitute = 0;
    entry->is_deleted = false;
}

static void release_objects_of(const struct frame *frame, struct frame_binding *binding,
                               bool with_containers) {
    ARRAY_FOR_EACH (each, &frame->objects) {
        if ((*each)->binding == binding &&
            (with_containers || gl_object_is_shared((*each)->object.kind))) {
            release_object(*each);
        }
    }
    window_snapshot_finish(&binding->window_before);
    window_snapshot_finish(&binding->window_after);
}

static void release_binding(const struct frame *frame, struct frame_binding *binding) {
    /* With no context current, the copies are forgotten and not deleted. */
    bool is_reached = frame_make_current(binding);
    struct gl_context *current = gl_current;
    gl_current = is_reached ? current : NULL;
    struct gl_guard guard = is_reached ? gl_guard_begin() : (struct gl_guard){0};
    release_objects_of(frame, binding, true);
    if (is_reached && frame_has_stand_in(binding)) {
        binding->app.stand_ins->leave();
    }
    if (is_reached) {
        gl_program_variant_tidy(false);
        gl_guard_end(guard);
    }
    gl_current = current;
    ARRAY_FINISH(&binding->state_before);
    ARRAY_FINISH(&binding->state_after);
}

void frame_release_objects_here(struct frame *frame) {
    ARRAY_FOR_EACH (each, &frame->bindings) {
        struct frame_binding *binding = *each;
        if (binding->share_group == gl_current->share_group && !binding->has_released_objects) {
            binding->has_released_objects = true;
            struct gl_guard guard = gl_guard_begin();
            release_objects_of(frame, binding, binding->context == gl_current);
            gl_guard_end(guard);
        }
    }
}

void frame_destroy_stand_in(struct frame_binding *binding) {
    if (frame_has_stand_in(binding)) {
        binding->app.stand_ins->destroy(&binding->stand_in, binding->first_of_context == binding);
        binding->stand_in = (struct gl_binding){0};
    }
}

void frame_release_objects(struct frame *frame) {
    struct gl_binding app = gl_current_binding;
    ARRAY_FOR_EACH (binding, &frame->bindings) {
        release_binding(frame, *binding);
    }
    /* A thread that has never had a context gets none. */
    app.make_current = gl_current_binding.make_current;
    frame_make_native_current(&app);
    for (size_t i = frame->bindings.count; i-- > 0;) {
        frame_destroy_stand_in(frame->bindings.items[i]);
    }
    ARRAY_FINISH(&frame->bindings);
    ARRAY_FINISH(&frame->objects);
    ARRAY_FINISH(&frame->substituted);
    id_map_finish(&frame->objects_by_id, NULL);
}

void frame_destroy(struct frame *frame) {
    assert(!frame->has_guards);
    frame_release_objects(frame);
    ARRAY_FINISH(&frame->base.summary.events);
    ARRAY_FINISH(&frame->base.summary.targets);
    ARRAY_FINISH(&frame->base.summary.draws);
    origins_finish(&frame->base.summary.origins);
    ARRAY_FINISH(&frame->calls);
    ARRAY_FINISH(&frame->target_images);
    ARRAY_FINISH(&frame->color_images);
    arena_finish(&frame->arena);
    free(frame);
}
