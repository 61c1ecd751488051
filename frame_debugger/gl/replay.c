#include "frame_debugger/gl/replay.h"

#include "frame_debugger/gl/substitutes.h"
#include "gl/copy/aspects.h"
#include "gl/hazards.h"
#include "gl/names.h"

#include <assert.h>
#include <stdlib.h>

static void rewind_frame(const struct frame *frame, bool restores_colors) {
    assert(frame->has_guards);
    substitutes_use(frame);
    /* Or the last replay's shaders might write over what is restored. */
    gl_Finish();
    /* Backwards, since a texture and its view may have been saved at different moments. */
    for (size_t i = frame->objects.count; i-- > 0;) {
        const struct frame_object *entry = frame->objects.items[i];
        frame_make_current(entry->binding);
        struct gl_object object = entry->object;
        object.name = entry->substitute ? entry->substitute : object.name;
        snapshot_restore(&entry->before, object);
    }
    for (size_t i = frame->bindings.count; i-- > 0;) {
        const struct frame_binding *binding = frame->bindings.items[i];
        frame_make_current(binding);
        struct window_snapshot window = binding->window_before;
        window.color.data = restores_colors ? window.color.data : NULL;
        window_snapshot_restore(&window, &binding->window);
        state_restore(&binding->state_before);
    }
    frame_make_current(frame->last_binding);
}

void replay_rewind(const struct frame *frame) {
    rewind_frame(frame, true);
}

void replay_rewind_for_timing(const struct frame *frame) {
    rewind_frame(frame, false);
}

/* A call that failed might not fail again. But a legacy draw or a multiple bind can fail in part.
 */
static bool had_an_effect(const struct frame_call *call) {
    enum gl_class kind = call->error ? gl_commands[call->command].kind : GL_CLASS_STATE;
    return kind == GL_CLASS_STATE || kind == GL_CLASS_LEGACY_DRAW;
}

static void play_calls(const struct frame *frame, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const struct frame_call *call = &frame->calls.items[i];
        if (call->replay && had_an_effect(call)) {
            call->replay(call->data);
        }
    }
}

static void play_between(const struct frame *frame, size_t first, size_t end,
                         struct replay_visitor visitor) {
    for (size_t i = first; i < end; i++) {
        if (!visitor.filter || visitor.filter(visitor.data, &frame->calls.items[i])) {
            play_calls(frame, i, i + 1);
        }
    }
}

void replay_issue(const struct frame *frame, const struct frame_event *event) {
    play_calls(frame, event->call_index, event->call_end);
}

const struct gl_draw *replay_draw_of(const struct frame_event *event) {
    const struct frame_draw *stored = event->draw;
    return stored && (!stored->is_legacy_draw || stored->draw.call == GL_ID_Begin) ? &stored->draw
                                                                                   : NULL;
}

static void visit_event(const struct frame *frame, const struct frame_event *event,
                        struct replay_visitor visitor) {
    const struct frame_draw *stored = event->draw;
    size_t array_count = stored ? stored->array_count : 0;
    for (size_t i = 0; i < array_count; i++) {
        struct attribute copied = stored->arrays[i].app;
        copied.pointer = stored->arrays[i].copy;
        attribute_write(&copied);
    }
    visitor.visit(visitor.data, frame, event);
    for (size_t i = 0; i < array_count; i++) {
        attribute_write(&stored->arrays[i].app);
    }
}

static void end_bound_feedback(void) {
    if (gl_hazards(GL_HAZARD_FEEDBACK | GL_HAZARD_PAUSED_FEEDBACK)) {
        GL_FORWARD(EndTransformFeedback)();
    }
}

/* One that is paused need not be bound. */
static void end_feedbacks(const struct frame *frame, const struct frame_binding *binding) {
    end_bound_feedback();
    for (size_t i = 0; frame->pauses_feedback && i < frame->objects.count; i++) {
        const struct frame_object *entry = frame->objects.items[i];
        if (entry->has_captured && entry->binding->first_of_context == binding) {
            struct gl_object previous = gl_object_bind(entry->object);
            end_bound_feedback();
            gl_object_bind(previous);
        }
    }
}

/* What a replay that stops short has left open. */
static void close_scopes(const struct frame *frame, const struct frame_binding *binding) {
    end_feedbacks(frame, binding);
    if (frame->renders_conditionally) {
        gl_EndConditionalRender();
    }
    if (!gl_has(GL_FEATURE_FIXED_FUNCTION)) {
        return;
    }
    for (GLint i = gl_get_integer(GL_ATTRIB_STACK_DEPTH); i > binding->attribute_depth; i--) {
        gl_PopAttrib();
    }
    for (GLint i = gl_get_integer(GL_CLIENT_ATTRIB_STACK_DEPTH);
         i > binding->client_attribute_depth; i--) {
        gl_PopClientAttrib();
    }
}

void replay_play(const struct frame *frame, size_t last_draw, struct replay_visitor visitor) {
    assert(frame->has_guards);
    size_t end = frame->calls.count;
    if (last_draw != REPLAY_WHOLE_FRAME && last_draw > 0) {
        end = frame_summary_draw(&frame->base.summary, last_draw)->call_end;
    }
    size_t next = 0;
    ARRAY_FOR_EACH (event, &frame->base.summary.events) {
        if (event->call_index >= end) {
            break;
        }
        play_between(frame, next, event->call_index, visitor);
        visit_event(frame, event, visitor);
        next = event->call_end;
    }
    play_between(frame, next, end, visitor);
    ARRAY_FOR_EACH (binding, &frame->bindings) {
        if ((*binding)->first_of_context == *binding && frame_make_current(*binding)) {
            close_scopes(frame, *binding);
        }
    }
    frame_make_current(frame->last_binding);
}

static size_t count_differing(const struct pixels *expected, const struct frame_image *image) {
    struct pixels now = {0};
    struct error ignored; /* pixels that cannot be read all count as differing */
    if (expected->data && frame_make_current(image->binding)) {
        pixels_read(&now, &image->attachment, &image->level, &ignored);
    }
    size_t differing = pixels_count_differing(expected, &now);
    pixels_finish(&now);
    return differing;
}

static struct frame_image window_of(const struct frame_binding *binding) {
    return (struct frame_image){.level = window_level(&binding->first_of_surface->window),
                                .binding = binding,
                                .point = GL_COLOR_ATTACHMENT0};
}

static size_t count_differing_in_window(const struct frame_binding *binding) {
    struct frame_image window = window_of(binding);
    return count_differing(&binding->window_after.color, &window);
}

void replay_verify(struct frame *frame, struct replay_visitor visitor) {
    assert(frame->has_guards);
    struct pixels *expected = calloc(frame->color_images.count + 1, sizeof *expected);
    size_t count = expected ? frame->color_images.count : 0;
    for (size_t i = 0; i < count; i++) {
        const struct frame_image *image = &frame->color_images.items[i];
        struct error ignored; /* an image that cannot be read cannot be shown either */
        if (!frame_find_object(frame, image->binding, image->attachment.object)->is_undefined &&
            frame_make_current(image->binding)) {
            pixels_read(&expected[i], &image->attachment, &image->level, &ignored);
        }
    }
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, visitor);
    size_t differing = 0;
    ARRAY_FOR_EACH (binding, &frame->bindings) {
        differing += count_differing_in_window(*binding);
    }
    for (size_t i = 0; i < count; i++) {
        differing += count_differing(&expected[i], &frame->color_images.items[i]);
        pixels_finish(&expected[i]);
    }
    free(expected);
    frame->base.summary.differing_pixels = differing;
    frame_make_current(frame->last_binding);
}

static bool renews_images(const struct frame *frame, const struct gl_share_group *group) {
    ARRAY_FOR_EACH (each, &frame->objects) {
        if ((*each)->is_respecified && (*each)->binding->share_group == group) {
            return true;
        }
    }
    return false;
}

/* An upload names its image anew, so only a context that renders can hold on to old storage. */
static bool renders(const struct frame *frame, unsigned app_context) {
    ARRAY_FOR_EACH (event, &frame->base.summary.events) {
        if (event->context == app_context) {
            return true;
        }
    }
    return false;
}

static void ask_workers_to_rebind(const struct frame *frame) {
    ARRAY_FOR_EACH (each, &frame->bindings) {
        const struct frame_binding *binding = *each;
        if (frame_has_stand_in(binding) && renews_images(frame, binding->share_group) &&
            renders(frame, binding->app_context)) {
            binding->app.stand_ins->ask_to_rebind(binding->app_context);
        }
    }
}

void replay_restore_final_state(const struct frame *frame, struct replay_visitor visitor) {
    /* The whole replay serves what has no copy: multisampled depth, or state from extensions. */
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, visitor);
    substitutes_use(NULL);
    gl_Finish();
    ARRAY_FOR_EACH (each, &frame->objects) {
        frame_make_current((*each)->binding);
        snapshot_restore(&(*each)->after, (*each)->object);
    }
    ARRAY_FOR_EACH (each, &frame->bindings) {
        const struct frame_binding *binding = *each;
        /* The saved colours are resolved, so a multisampled window is better off as replayed. */
        struct window_snapshot window = binding->window_after;
        if (count_differing_in_window(binding) == 0) {
            window.color.data = NULL;
        }
        frame_make_current(binding);
        window_snapshot_restore(&window, &binding->window);
        state_restore(&binding->state_after);
    }
    frame_make_current(frame->last_binding);
    gl_Finish();
    ask_workers_to_rebind(frame);
}

static const struct frame_attachments *attachments_of(const struct frame *frame,
                                                      size_t draw_number) {
    return &frame->target_images
                .items[frame_summary_draw(&frame->base.summary, draw_number)->target];
}

bool replay_find_image(const struct frame *frame, size_t draw_number, int attachment,
                       struct frame_image *image, struct error *error) {
    *image = window_of(frame->last_binding);
    if (draw_number) {
        const struct frame_attachments *all = attachments_of(frame, draw_number);
        *image = all->images[all->main_image];
        for (size_t i = 0; i < all->count; i++) {
            *image =
                frame_attachment_at(all->images[i].point) == attachment ? all->images[i] : *image;
        }
    }
    return (image->level.width > 0 && image->level.height > 0) ||
           FAIL(error, "draw %zu has no colour or depth target to show", draw_number);
}

bool replay_read_image(const struct frame *frame, const struct frame_image *image,
                       struct pixels *pixels, struct error *error) {
    assert(frame->has_guards);
    frame_make_current(image->binding);
    bool is_read = aspect_read(pixels, &image->attachment, &image->level,
                               attachment_aspect(image->point), error);
    frame_make_current(frame->last_binding);
    return is_read;
}
