/* The calls that render: where they render to, and which debug group they are in. */
#include "frame_debugger/gl/capture/origin.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/context.h"
#include "gl/formats.h"
#include "gl/hazards.h"
#include "gl/names.h"

#include <string.h>

static bool is_whole_clear(enum frame_event_kind kind) {
    return kind == FRAME_EVENT_CLEAR && !gl_IsEnabled(GL_SCISSOR_TEST);
}

static void note_color_image(const struct frame_image *image) {
    struct frame *frame = current_capture->frame;
    ARRAY_FOR_EACH (known, &frame->color_images) {
        if (known->binding == image->binding &&
            attachment_equal(&known->attachment, &image->attachment)) {
            known->level = image->level;
            return;
        }
    }
    struct frame_image *slot = ARRAY_PUSH(&frame->color_images);
    if (slot) {
        *slot = *image;
    } else {
        capture_out_of_memory();
    }
}

static void save_attachment(const struct frame_image *image, enum frame_event_kind kind) {
    struct gl_object object = image->attachment.object;
    struct frame_object *entry = capture_save_object(object);
    if (!entry) {
        return;
    }
    /* Without a copy, only a frame that starts afresh leaves the image as the app did. */
    if (entry->before.lacks_a_color_copy && !entry->is_rendered && !is_whole_clear(kind)) {
        capture_abandon("it draws over %s %u, which the driver cannot copy",
                        gl_object_noun(object.kind), object.name);
        return;
    }
    entry->is_rendered = true;
    bool is_color = gl_format_aspects(image->level.internal_format) == GL_COLOR_BUFFER_BIT;
    struct layer_range layers = frame_image_layers(image);
    for (GLint i = 0; is_color && current_capture && i < layers.count; i++) {
        struct frame_image layer = frame_image_at_layer(image, layers.first + i);
        note_color_image(&layer);
    }
}

static bool is_drawn_to(GLuint index, GLenum point) {
    if (point == GL_DEPTH_ATTACHMENT || !gl_has(GL_FEATURE_DRAW_BUFFERS)) {
        return point != GL_STENCIL_ATTACHMENT;
    }
    return point != GL_STENCIL_ATTACHMENT && gl_get_integer(GL_DRAW_BUFFER0 + index) != GL_NONE;
}

static struct frame_attachments save_attachments(enum frame_event_kind kind) {
    struct frame_attachments found = {.main_image = SIZE_MAX};
    for (GLuint i = 0; current_capture && i < attachment_count(); i++) {
        GLenum point = attachment_point(i);
        struct frame_image image = {
            attachment_read(GL_FRAMEBUFFER, point), {0}, current_capture->binding, point};
        if (!image.attachment.object.name) {
            continue;
        }
        if (!gl_object_exists(image.attachment.object)) {
            capture_abandon("it draws to an image that it has deleted");
            break;
        }
        if (!attachment_level(&image.attachment, &image.level) &&
            gl_CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) {
            capture_abandon("it draws to %s %u, whose storage vhud did not see made",
                            gl_object_noun(image.attachment.object.kind),
                            image.attachment.object.name);
            break;
        }
        save_attachment(&image, kind);
        if (i < FRAME_DEPTH_ATTACHMENT || attachment_aspect(point) != GL_COLOR_BUFFER_BIT) {
            found.main_image = found.main_image == SIZE_MAX && is_drawn_to(i, point)
                                   ? found.count
                                   : found.main_image;
            found.images[found.count++] = image;
        }
    }
    found.main_image = found.main_image == SIZE_MAX ? 0 : found.main_image;
    return found;
}

static bool are_equal(const struct frame_attachments *first,
                      const struct frame_attachments *second) {
    bool is_equal = first->count == second->count && first->main_image == second->main_image;
    for (size_t i = 0; is_equal && i < first->count; i++) {
        is_equal = first->images[i].binding == second->images[i].binding &&
                   frame_image_equal(&first->images[i], &second->images[i]);
    }
    return is_equal;
}

static struct frame_target describe_target(GLuint framebuffer,
                                           const struct frame_attachments *all) {
    const struct frame_image *image = &all->images[all->main_image];
    struct frame_target target = {
        .name = "window",
        .framebuffer = framebuffer,
        .width = image->level.width,
        .height = image->level.height,
    };
    for (size_t i = 0; i < all->count; i++) {
        target.attachments |= 1U << frame_attachment_at(all->images[i].point);
    }
    if (framebuffer) {
        struct gl_object object = {GL_OBJECT_FRAMEBUFFER, framebuffer};
        gl_object_describe(object, target.name, sizeof target.name);
        target.format = gl_enum_name(image->level.internal_format);
    }
    return target;
}

static struct frame_attachments save_target(enum frame_event_kind kind) {
    if (gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER)) {
        return save_attachments(kind);
    }
    struct frame_attachments images = frame_window_attachments(current_capture->binding);
    current_capture->binding->uses_surface = true;
    capture_note_drawn_buffers();
    capture_save_window();
    return images;
}

void capture_save_target(void) {
    if (current_capture && !current_capture->target_is_known) {
        struct gl_guard guard = gl_guard_begin();
        save_target(FRAME_EVENT_DRAW);
        gl_guard_end(guard);
    }
}

static void find_target(enum frame_event_kind kind) {
    struct frame *frame = current_capture->frame;
    GLuint framebuffer = gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    struct frame_attachments images = save_target(kind);
    if (!current_capture) {
        return;
    }
    current_capture->target_is_known = true;
    for (current_capture->target = 0; current_capture->target < frame->target_images.count;
         current_capture->target++) {
        if (frame->base.summary.targets.items[current_capture->target].framebuffer == framebuffer &&
            are_equal(&frame->target_images.items[current_capture->target], &images)) {
            return;
        }
    }
    struct frame_attachments *new_images = ARRAY_PUSH(&frame->target_images);
    struct frame_target *new_target = ARRAY_PUSH(&frame->base.summary.targets);
    if (!new_images || !new_target) {
        capture_out_of_memory();
        return;
    }
    *new_images = images;
    *new_target = describe_target(framebuffer, &images);
}

static struct frame_group current_group(void) {
    const struct frame_group *group = current_capture->binding->first_of_context->group;
    return group ? *group : (struct frame_group){"", ""};
}

struct frame_event *capture_add_event(enum frame_event_kind kind, struct origin *origin) {
    if (current_capture && !current_capture->target_is_known) {
        struct gl_guard guard = gl_guard_begin();
        find_target(kind);
        gl_guard_end(guard);
    }
    if (!current_capture) {
        return NULL;
    }
    if (capture_has_persistent_maps() && !current_capture->has_pending_writes) {
        current_capture->has_pending_writes =
            kind == FRAME_EVENT_DISPATCH ||
            (kind == FRAME_EVENT_DRAW && gl_hazards(GL_HAZARD_FEEDBACK | GL_HAZARD_SHADER_STORES));
    }
    struct frame_event *event = ARRAY_PUSH(&current_capture->frame->base.summary.events);
    if (!event) {
        capture_out_of_memory();
        return NULL;
    }
    if (origin && kind == FRAME_EVENT_DRAW) {
        origin->draw_count++;
    }
    *event = (struct frame_event){
        .kind = kind,
        .call = gl_commands[current_capture->command].name,
        .label = "",
        .group = current_group().name,
        .groups = current_group().path,
        .target = current_capture->target,
        .call_index = current_capture->frame->calls.count,
        .call_end = current_capture->frame->calls.count + 1,
        .context = gl_current->number,
        .origin = origin,
    };
    return event;
}

void capture_blit(void) {
    capture_add_event(FRAME_EVENT_BLIT, capture_origin());
}

void capture_clear(GLbitfield buffers) {
    struct frame_event *event = capture_add_event(FRAME_EVENT_CLEAR, capture_origin());
    if (event && buffers) {
        event->clears_color = buffers & GL_COLOR_BUFFER_BIT;
        current_capture->frame->base.summary.targets.items[event->target].is_cleared |=
            event->clears_color && !gl_IsEnabled(GL_SCISSOR_TEST);
        capture_check_uncopied(buffers);
    }
}

void capture_clear_buffer(GLenum buffer) {
    bool has_depth = buffer == GL_DEPTH || buffer == GL_DEPTH_STENCIL;
    bool has_stencil = buffer == GL_STENCIL || buffer == GL_DEPTH_STENCIL;
    capture_clear((buffer == GL_COLOR ? GL_COLOR_BUFFER_BIT : 0) |
                  (has_depth ? GL_DEPTH_BUFFER_BIT : 0) |
                  (has_stencil ? GL_STENCIL_BUFFER_BIT : 0));
}

static struct gl_object bind_for_drawing(GLuint framebuffer) {
    return gl_object_bind(
        (struct gl_object){GL_OBJECT_FRAMEBUFFER, framebuffer, GL_DRAW_FRAMEBUFFER});
}

void capture_action_on(GLuint framebuffer, GLenum cleared_buffer) {
    if (!current_capture) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    struct gl_object previous = bind_for_drawing(gl_IsFramebuffer(framebuffer) ? framebuffer : 0);
    current_capture->target_is_known = false;
    if (cleared_buffer) {
        capture_clear_buffer(cleared_buffer);
    } else {
        capture_blit();
    }
    gl_object_bind(previous);
    gl_guard_end(guard);
    if (current_capture) {
        current_capture->target_is_known = false;
    }
}

void capture_dispatch(void) {
    capture_read_shader_buffers();
    capture_read_bound(GL_DISPATCH_INDIRECT_BUFFER, 0, -1);
    capture_add_event(FRAME_EVENT_DISPATCH, capture_origin());
}

void capture_conditional_render(void) {
    if (capture_has_stand_in()) {
        capture_abandon("it renders conditionally, by a query that no other context can use");
    }
    if (current_capture) {
        current_capture->frame->renders_conditionally = true;
    }
}

/* Invalidating is not replayed, so that the debugger can still show what the app threw away. */
void capture_invalidate(GLenum target, GLsizei count, const GLenum *attachments) {
    if (!current_capture || !gl_bound_name(GL_OBJECT_FRAMEBUFFER, target)) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    for (GLsizei i = 0; i < count; i++) {
        struct gl_object object = attachment_read(target, attachments[i]).object;
        struct frame_object *entry = object.name ? capture_object(object) : NULL;
        if (entry) {
            entry->is_undefined = true;
        }
    }
    gl_guard_end(guard);
}

void capture_invalidate_named(GLuint framebuffer, GLsizei count, const GLenum *attachments) {
    if (gl_IsFramebuffer(framebuffer)) {
        struct gl_object previous = bind_for_drawing(framebuffer);
        capture_invalidate(GL_DRAW_FRAMEBUFFER, count, attachments);
        gl_object_bind(previous);
    }
}

void capture_push_group(const char *name, GLsizei length) {
    name = capture_text(name, length);
    if (!current_capture || !name) {
        return;
    }
    size_t size = strlen(name);
    const char *outer = current_group().path;
    size_t path_size = strlen(outer) + sizeof " / " + size;
    char *path = capture_alloc(path_size);
    if (!path) {
        return;
    }
    text_format(path, path_size, "%s%s%.*s", outer, *outer ? " / " : "", (int)size, name);
    struct frame_group *group = capture_alloc(sizeof *group);
    if (group) {
        struct frame_binding *binding = current_capture->binding->first_of_context;
        *group = (struct frame_group){path + strlen(path) - size, path, binding->group};
        binding->group = group;
    }
}

void capture_pop_group(void) {
    if (current_capture) {
        current_capture->binding->first_of_context->group = current_group().outer;
    }
}
