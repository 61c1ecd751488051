#include "frame_debugger/gl/probe/pixel_history.h"

#include "base/number.h"
#include "frame_debugger/gl/calls.h"
#include "frame_debugger/gl/probe/fragment_tests.h"
#include "gl/copy/aspects.h"
#include "gl/feedback.h"
#include "gl/program_variant.h"

#include <stdlib.h>
#include <string.h>

struct tracing {
    struct pixel_history *history;
    struct replay_visitor issue;
    struct frame_image image; /* one layer */
    GLint layer;
    GLint x;
    GLint y;          /* from the bottom */
    enum fate *fates; /* by event */
    bool has_implicit_samples;
    bool has_failed;
};

/* The watched image as this event has it attached, or NULL. */
static const struct frame_image *find_attached(const struct tracing *tracing,
                                               const struct frame *frame,
                                               const struct frame_event *event) {
    const struct frame_attachments *all = &frame->target_images.items[event->target];
    for (size_t i = 0; i < all->count; i++) {
        struct frame_image layer = frame_image_at_layer(&all->images[i], tracing->layer);
        if (frame_image_equal(&layer, &tracing->image)) {
            return &all->images[i];
        }
    }
    return NULL;
}

static bool lies_between(GLint value, double first, double second) {
    return value >= MIN_OF(first, second) && value < MAX_OF(first, second);
}

/* Where the call does not say, it is listed only if the pixel changes. */
static enum fate fate_of_clear_or_blit(const struct frame_call *call, struct fragment_place place) {
    GLenum point = place.point;
    double arguments[12] = {0};
    call_numbers(call, arguments, COUNT_OF(arguments));
    const char *name = call_name(call) ? call_name(call) : "";
    bool is_color = attachment_aspect(point) == GL_COLOR_BUFFER_BIT;
    bool is_sole_color = !is_color || point == GL_COLOR_ATTACHMENT0;
    bool covers = false;
    if (strcmp(name, "glClear") == 0) {
        covers = (GLbitfield)arguments[0] & attachment_aspect(point);
    } else if (text_starts_with(name, "glClearBuffer")) {
        covers = is_color && arguments[0] == GL_COLOR && arguments[1] == 0;
    } else if (text_starts_with(name, "glBlitFramebuffer")) {
        /* It writes only the first of the attached layers. */
        covers = ((GLbitfield)arguments[8] & attachment_aspect(point)) && place.layer == 0 &&
                 lies_between(place.x, arguments[4], arguments[6]) &&
                 lies_between(place.y, arguments[5], arguments[7]);
    }
    return covers && is_sole_color && !fragment_is_scissored(place.x, place.y) ? FATE_PASSED
                                                                               : FATE_UNKNOWN;
}

/* For the framebuffer that is bound, which has `attached`. */
static struct fragment_place place_in(const struct tracing *tracing,
                                      const struct frame_image *attached) {
    GLint y = attachment_is_flipped() ? attached->level.height - 1 - tracing->y : tracing->y;
    return (struct fragment_place){
        tracing->x, y, tracing->layer - frame_image_layers(attached).first, attached->point};
}

static void test_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct tracing *tracing = data;
    const struct frame_image *image = find_attached(tracing, frame, event);
    enum fate *fate = &tracing->fates[event - frame->base.summary.events.items];
    tracing->has_implicit_samples |= image && image->attachment.samples;
    if (image && event->draw) {
        *fate = fragment_fate(frame, event, place_in(tracing, image));
        tracing->history->lacks_tests |= *fate == FATE_UNKNOWN;
        if (*fate == FATE_ABSENT) {
            tracing->history->hides_discards = variant_refusal_first(
                tracing->history->hides_discards, gl_sources_missing(0, GL_FRAGMENT_STAGE));
        }
    } else if (image) {
        *fate =
            fate_of_clear_or_blit(&frame->calls.items[event->call_index], place_in(tracing, image));
    } else if (event->kind == FRAME_EVENT_DISPATCH &&
               gl_current->share_group == tracing->image.binding->share_group &&
               tracing->image.attachment.object.name) {
        *fate = FATE_UNKNOWN;
    }
    tracing->issue.visit(tracing->issue.data, frame, event);
}

static struct pixel_value read_value(const struct tracing *tracing) {
    const struct frame_image *image = &tracing->image;
    GLbitfield aspect = attachment_aspect(image->point);
    struct pixels pixels = {0};
    struct pixel_value value = {0};
    struct error ignored; /* it reads "n/a" */
    struct gl_feedback_pause feedback = gl_feedback_pause();
    if (aspect == GL_COLOR_BUFFER_BIT) {
        struct region region = {tracing->x, tracing->y, 1, 1};
        if (pixels_read_region(&pixels, &image->attachment, &image->level, region, &ignored)) {
            value = pixels_value(&pixels, 0);
        }
    } else if (aspect_read(&pixels, &image->attachment, &image->level, aspect, &ignored)) {
        value = pixels_value(&pixels, (size_t)tracing->y * pixels.width + tracing->x);
    }
    gl_feedback_resume(feedback);
    pixels_finish(&pixels);
    return value;
}

static void add_touch(struct tracing *tracing, struct pixel_touch touch) {
    if (touch.fate == FATE_UNKNOWN) {
        touch.fate = pixel_touch_has_changed(&touch) ? FATE_PASSED : FATE_ABSENT;
    }
    struct pixel_touch *slot =
        touch.fate == FATE_ABSENT ? &touch : ARRAY_PUSH(&tracing->history->touches);
    if (slot) {
        *slot = touch;
    }
    tracing->has_failed |= !slot;
}

static void watch_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct tracing *tracing = data;
    struct pixel_touch touch = {event, tracing->fates[event - frame->base.summary.events.items]};
    if (touch.fate != FATE_ABSENT) {
        touch.before = read_value(tracing);
    }
    tracing->issue.visit(tracing->issue.data, frame, event);
    if (touch.fate != FATE_ABSENT) {
        touch.after = read_value(tracing);
    }
    add_touch(tracing, touch);
}

struct reading {
    struct tracing *tracing;
    const struct frame_event *event;
    bool is_after;
    struct pixel_value value;
};

static void read_at_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct reading *reading = data;
    if (event < reading->event || (event == reading->event && reading->is_after)) {
        reading->tracing->issue.visit(reading->tracing->issue.data, frame, event);
    }
    if (event == reading->event) {
        reading->value = read_value(reading->tracing);
    }
}

static struct pixel_value replay_and_read(const struct frame *frame, struct reading reading) {
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){read_at_event, &reading});
    return reading.value;
}

/* A read ends the pass, and implicit samples are lost with it. So each value takes a replay. */
static void watch_events_apart(struct tracing *tracing, const struct frame *frame) {
    for (size_t i = 0; i < frame->base.summary.events.count; i++) {
        struct pixel_touch touch = {&frame->base.summary.events.items[i], tracing->fates[i]};
        if (touch.fate != FATE_ABSENT) {
            touch.before = replay_and_read(frame, (struct reading){tracing, touch.event, false});
            touch.after = replay_and_read(frame, (struct reading){tracing, touch.event, true});
            add_touch(tracing, touch);
        }
    }
}

bool pixel_history_trace(struct pixel_history *history, const struct frame *frame,
                         struct replay_visitor issue, struct error *error) {
    struct frame_image image;
    if (!replay_find_image(frame, history->draw_number, history->attachment, &image, error)) {
        return false;
    }
    struct tracing tracing = {history,
                              issue,
                              frame_image_at_layer(&image, history->layer),
                              history->layer,
                              history->x,
                              image.level.height - 1 - history->y,
                              calloc(frame->base.summary.events.count + 1, sizeof(enum fate))};
    if (!tracing.fates) {
        return FAIL(error, "out of memory");
    }
    /* The tests run each shader again, and it may have side effects. So values get another replay.
     */
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){test_event, &tracing});
    if (tracing.has_implicit_samples) {
        watch_events_apart(&tracing, frame);
    } else {
        replay_rewind(frame);
        replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){watch_event, &tracing});
    }
    free(tracing.fates);
    return !tracing.has_failed || FAIL(error, "out of memory");
}
