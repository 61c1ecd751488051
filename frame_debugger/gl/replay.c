#include "frame_debugger/gl/replay.h"

#include "frame_debugger/gl/substitutes.h"
#include "gl/copy/aspects.h"
#include "gl/hazards.h"
#include "gl/names.h"
#include "gl/wait.h"

#include <stdlib.h>

void replay_rewind(const struct frame *frame) {
    substitutes_use(frame);
    /* Or the last replay's shaders might write over what is restored. */
    gl_wait();
    /* Backwards, since a texture and its view may have been saved at different moments. */
    for (size_t i = frame->objects.count; i-- > 0;) {
        const struct frame_object *entry = frame->objects.items[i];
        frame_go_to(entry->place);
        struct gl_object object = entry->object;
        object.name = entry->substitute ? entry->substitute : object.name;
        version_restore(&entry->before, object);
    }
    for (size_t i = frame->places.count; i-- > 0;) {
        const struct frame_place *place = frame->places.items[i];
        frame_go_to(place);
        window_version_restore(&place->window_before, &place->window);
        state_restore(&place->state_before);
    }
}

/* A call that failed might not fail again. But a shape or a multiple bind can fail in part. */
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
static void end_feedbacks(const struct frame *frame, const struct frame_place *place) {
    end_bound_feedback();
    for (size_t i = 0; frame->pauses_feedback && i < frame->objects.count; i++) {
        const struct frame_object *entry = frame->objects.items[i];
        if (entry->has_captured && entry->place->of_context == place) {
            struct gl_object previous = gl_object_bind(entry->object);
            end_bound_feedback();
            gl_object_bind(previous);
        }
    }
}

/* What a replay that stops short has left open. */
static void close_scopes(const struct frame *frame, const struct frame_place *place) {
    end_feedbacks(frame, place);
    if (frame->renders_conditionally) {
        gl_EndConditionalRender();
    }
    if (!gl_has(GL_FEATURE_FIXED_FUNCTION)) {
        return;
    }
    for (GLint i = gl_get_integer(GL_ATTRIB_STACK_DEPTH); i > place->attribute_depth; i--) {
        gl_PopAttrib();
    }
    for (GLint i = gl_get_integer(GL_CLIENT_ATTRIB_STACK_DEPTH); i > place->client_attribute_depth;
         i--) {
        gl_PopClientAttrib();
    }
}

void replay_play(const struct frame *frame, size_t last_draw, struct replay_visitor visitor) {
    size_t end = frame->calls.count;
    if (last_draw != REPLAY_WHOLE_FRAME && last_draw > 0) {
        end = frame_summary_draw(&frame->base.summary, last_draw)->call_end;
    }
    size_t next = 0;
    ARRAY_FOR_EACH (event, &frame->base.summary.events) {
        if (event->call_index >= end) {
            break;
        }
        play_calls(frame, next, event->call_index);
        visit_event(frame, event, visitor);
        next = event->call_end;
    }
    play_calls(frame, next, end);
    ARRAY_FOR_EACH (place, &frame->places) {
        if ((*place)->of_context == *place && frame_go_to(*place)) {
            close_scopes(frame, *place);
        }
    }
    frame_go_to(frame->last_place);
}

static size_t count_differing(const struct pixels *expected, const struct frame_image *image) {
    struct pixels now = {0};
    struct error ignored; /* pixels that cannot be read all count as differing */
    if (expected->data && frame_go_to(image->place)) {
        pixels_read(&now, &image->attachment, &image->level, &ignored);
    }
    size_t differing = pixels_count_differing(expected, &now);
    pixels_finish(&now);
    return differing;
}

static struct frame_image window_of(const struct frame_place *place) {
    return (struct frame_image){.level = window_level(&place->of_surface->window),
                                .place = place,
                                .point = GL_COLOR_ATTACHMENT0};
}

static size_t count_differing_in_window(const struct frame_place *place) {
    struct frame_image window = window_of(place);
    return count_differing(&place->window_after.color, &window);
}

void replay_verify(struct frame *frame, struct replay_visitor visitor) {
    struct pixels *expected = calloc(frame->color_images.count + 1, sizeof *expected);
    size_t count = expected ? frame->color_images.count : 0;
    for (size_t i = 0; i < count; i++) {
        const struct frame_image *image = &frame->color_images.items[i];
        struct error ignored; /* an image that cannot be read cannot be shown either */
        if (!frame_find_object(frame, image->place, image->attachment.object)->is_undefined &&
            frame_go_to(image->place)) {
            pixels_read(&expected[i], &image->attachment, &image->level, &ignored);
        }
    }
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, visitor);
    size_t differing = 0;
    ARRAY_FOR_EACH (place, &frame->places) {
        differing += count_differing_in_window(*place);
    }
    for (size_t i = 0; i < count; i++) {
        differing += count_differing(&expected[i], &frame->color_images.items[i]);
        pixels_finish(&expected[i]);
    }
    free(expected);
    frame->base.summary.differing_pixels = differing;
    frame_go_to(frame->last_place);
}

void replay_hand_back(const struct frame *frame, struct replay_visitor visitor) {
    /* The whole replay serves what has no copy: multisampled depth, or state from extensions. */
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, visitor);
    substitutes_use(NULL);
    gl_wait();
    ARRAY_FOR_EACH (each, &frame->objects) {
        frame_go_to((*each)->place);
        version_restore(&(*each)->after, (*each)->object);
    }
    ARRAY_FOR_EACH (each, &frame->places) {
        const struct frame_place *place = *each;
        /* The saved colours are resolved, so a multisampled window is better off as replayed. */
        struct window_version window = place->window_after;
        if (count_differing_in_window(place) == 0) {
            window.color.data = NULL;
        }
        frame_go_to(place);
        window_version_restore(&window, &place->window);
        state_restore(&place->state_after);
    }
    frame_go_to(frame->last_place);
    gl_wait();
}

static const struct frame_attachments *attachments_of(const struct frame *frame,
                                                      size_t draw_number) {
    return &frame->target_images
                .items[frame_summary_draw(&frame->base.summary, draw_number)->target];
}

bool replay_find_image(const struct frame *frame, size_t draw_number, int attachment,
                       struct frame_image *image, struct error *error) {
    *image = window_of(frame->last_place);
    if (draw_number) {
        const struct frame_attachments *all = attachments_of(frame, draw_number);
        *image = all->images[all->shown];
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
    frame_go_to(image->place);
    bool is_read = aspect_read(pixels, &image->attachment, &image->level,
                               attachment_aspect(image->point), error);
    frame_go_to(frame->last_place);
    return is_read;
}
