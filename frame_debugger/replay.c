#include "frame_debugger/replay.h"

#include "gl/context.h"

#include <stdlib.h>

void replay_rewind(const struct frame *frame) {
    /* Or the last replay's shaders might write over what is restored. */
    gl_Finish();
    ARRAY_FOR_EACH (each, &frame->objects) {
        version_restore(&(*each)->before, (*each)->object);
    }
    window_version_restore(&frame->window_before, &frame->window);
    state_restore(&frame->context_before);
}

void replay_issue(const struct frame *frame, const struct frame_event *event) {
    const struct frame_call *call = &frame->calls.items[event->call_index];
    call->replay(call->data);
}

static const struct frame_draw *stored_draw(const struct frame *frame,
                                            const struct frame_event *event) {
    return event->kind == FRAME_EVENT_DRAW ? frame->calls.items[event->call_index].data : NULL;
}

const struct gl_draw *replay_draw_of(const struct frame *frame, const struct frame_event *event) {
    const struct frame_draw *stored = stored_draw(frame, event);
    return stored ? &stored->draw : NULL;
}

static void visit_event(const struct frame *frame, const struct frame_event *event,
                        struct replay_visitor visitor) {
    const struct frame_draw *stored = stored_draw(frame, event);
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

void replay_play(const struct frame *frame, size_t last_draw, struct replay_visitor visitor) {
    size_t end = frame->calls.count;
    if (last_draw != REPLAY_WHOLE_FRAME) {
        end = frame_summary_draw(&frame->summary, last_draw)->call_index + 1;
    }
    size_t next_event = 0;
    for (size_t i = 0; i < end; i++) {
        if (next_event < frame->summary.events.count &&
            frame->summary.events.items[next_event].call_index == i) {
            visit_event(frame, &frame->summary.events.items[next_event++], visitor);
        } else {
            frame->calls.items[i].replay(frame->calls.items[i].data);
        }
    }
    if (gl_has(GL_FEATURE_ES3) && gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE)) {
        gl_EndTransformFeedback();
    }
}

static size_t count_differing(const struct pixels *expected, const struct frame_image *image) {
    struct pixels now = {0};
    struct error ignored; /* pixels that cannot be read all count as differing */
    pixels_read(&now, &image->attachment, &image->level, &ignored);
    size_t differing = pixels_count_differing(expected, &now);
    pixels_finish(&now);
    return differing;
}

static size_t count_differing_in_window(const struct frame *frame) {
    struct frame_image window = {.level = window_level(&frame->window)};
    return !frame->window.width ? 0 : count_differing(&frame->window_after.color, &window);
}

void replay_verify(struct frame *frame, struct replay_visitor visitor) {
    struct pixels *expected = calloc(frame->color_images.count + 1, sizeof *expected);
    size_t count = expected ? frame->color_images.count : 0;
    for (size_t i = 0; i < count; i++) {
        const struct frame_image *image = &frame->color_images.items[i];
        struct error ignored; /* an image that cannot be read cannot be shown either */
        if (!frame_find_object(frame, image->attachment.object)->is_undefined) {
            pixels_read(&expected[i], &image->attachment, &image->level, &ignored);
        }
    }
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, visitor);
    frame->summary.differing_pixels = count_differing_in_window(frame);
    for (size_t i = 0; i < count; i++) {
        if (expected[i].data) {
            frame->summary.differing_pixels +=
                count_differing(&expected[i], &frame->color_images.items[i]);
        }
        pixels_finish(&expected[i]);
    }
    free(expected);
}

void replay_hand_back(const struct frame *frame, struct replay_visitor visitor) {
    /* The whole replay serves what has no copy: multisampled depth, or state from extensions. */
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, visitor);
    ARRAY_FOR_EACH (each, &frame->objects) {
        version_restore(&(*each)->after, (*each)->object);
    }
    /* The saved colours are resolved, so a multisampled window is better off as it was replayed. */
    struct window_version window = frame->window_after;
    if (count_differing_in_window(frame) == 0) {
        window.color.data = NULL;
    }
    window_version_restore(&window, &frame->window);
    state_restore(&frame->context_after);
    gl_Finish();
}

bool replay_view_target(const struct frame *frame, size_t draw_number, struct image *view,
                        struct error *error) {
    struct frame_image image = {.level = window_level(&frame->window)};
    if (draw_number) {
        image =
            frame->target_images.items[frame_summary_draw(&frame->summary, draw_number)->target];
    }
    if (image.level.width <= 0 || image.level.height <= 0) {
        return FAIL(error, "draw %zu has no colour or depth target to show", draw_number);
    }
    return pixels_view(view, &image.attachment, &image.level, error);
}
