#include "frame_debugger/gl/probe/pixel_history.h"

#include "base/json.h"
#include "base/number.h"
#include "frame_debugger/gl/inspect/calls.h"
#include "frame_debugger/picture.h"
#include "gl/copy/aspects.h"
#include "gl/feedback.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *test; /* that rejected it */
    const char *words;
} fates[FATE_COUNT] = {
    [FATE_CULLED] = {"cull", "culled"},
    [FATE_SCISSORED] = {"scissor", "failed the scissor test"},
    [FATE_DISCARDED] = {"discard", "discarded by its shader"},
    [FATE_ALPHA_TEST] = {"alpha", "failed the alpha test"},
    [FATE_STENCIL_TEST] = {"stencil", "failed the stencil test"},
    [FATE_DEPTH_TEST] = {"depth", "failed the depth test"},
    [FATE_MASKED] = {"mask", "masked from writing"},
    [FATE_PASSED] = {NULL, "passed"},
};

struct tracing {
    struct pixel_history *history;
    struct replay_visitor issue;
    GLint x;
    GLint y;
    enum fate *fates; /* by event */
    bool has_failed;
};

/* The watched image as this event has it attached, or NULL. */
static const struct frame_image *find_attached(const struct tracing *tracing,
                                               const struct frame *frame,
                                               const struct frame_event *event) {
    const struct frame_attachments *all = &frame->target_images.items[event->target];
    for (size_t i = 0; i < all->count; i++) {
        if (frame_image_equal(&all->images[i], &tracing->history->image)) {
            return &all->images[i];
        }
    }
    return NULL;
}

static bool lies_between(GLint value, double first, double second) {
    return value >= MIN_OF(first, second) && value < MAX_OF(first, second);
}

/* Where the call does not say, it is listed only if the pixel changes. */
static enum fate fate_of_action(const struct tracing *tracing, const struct frame_call *call,
                                GLenum point) {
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
        covers = ((GLbitfield)arguments[8] & attachment_aspect(point)) &&
                 lies_between(tracing->x, arguments[4], arguments[6]) &&
                 lies_between(tracing->y, arguments[5], arguments[7]);
    }
    return covers && is_sole_color && !fragment_is_scissored(tracing->x, tracing->y) ? FATE_PASSED
                                                                                     : FATE_UNKNOWN;
}

static void test_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct tracing *tracing = data;
    const struct frame_image *image = find_attached(tracing, frame, event);
    enum fate *fate = &tracing->fates[event - frame->base.summary.events.items];
    if (image && event->draw) {
        *fate = fragment_fate(frame, event, tracing->x, tracing->y, image->point);
        tracing->history->lacks_tests |= *fate == FATE_UNKNOWN;
    } else if (image) {
        *fate = fate_of_action(tracing, &frame->calls.items[event->call_index], image->point);
    } else if (event->kind == FRAME_EVENT_DISPATCH &&
               gl_current->share_group == tracing->history->image.place->share_group &&
               tracing->history->image.attachment.object.name) {
        *fate = FATE_UNKNOWN;
    }
    tracing->issue.visit(tracing->issue.data, frame, event);
}

static struct pixel_value read_value(const struct tracing *tracing) {
    const struct frame_image *image = &tracing->history->image;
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

static bool has_changed(const struct pixel_touch *touch) {
    bool differs = false;
    for (size_t i = 0; i < touch->after.count; i++) {
        double before = touch->before.components[i];
        double after = touch->after.components[i];
        differs |= before != after && (number_known(before) || number_known(after));
    }
    return differs;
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
    if (touch.fate == FATE_UNKNOWN) {
        touch.fate = has_changed(&touch) ? FATE_PASSED : FATE_ABSENT;
    }
    struct pixel_touch *slot =
        touch.fate == FATE_ABSENT ? &touch : ARRAY_PUSH(&tracing->history->touches);
    if (slot) {
        *slot = touch;
    }
    tracing->has_failed |= !slot;
}

bool pixel_history_trace(struct pixel_history *history, const struct frame *frame,
                         struct replay_visitor issue, struct error *error) {
    const struct gl_level *level = &history->image.level;
    struct tracing tracing = {history, issue, history->x, level->height - 1 - history->y,
                              calloc(frame->base.summary.events.count + 1, sizeof(enum fate))};
    if (!tracing.fates) {
        return FAIL(error, "out of memory");
    }
    /* The tests run each shader again, which may store things. So the values get a pass of their
     * own. */
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){test_event, &tracing});
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){watch_event, &tracing});
    free(tracing.fates);
    return !tracing.has_failed || FAIL(error, "out of memory");
}

static void describe_value(struct inspector_rows *table, const char *label,
                           const struct pixel_value *value) {
    char text[96];
    picture_format_value(value, text, sizeof text);
    struct inspector_row *row = inspector_rows_add(table, INSPECTOR_ROW_FIELD, label, "%s", text);
    row->swatch = value->count ? picture_color_of(value) : 0;
}

void pixel_history_describe(const struct pixel_history *history, struct inspector_rows *table) {
    inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "pixel %d %d of %s, %s", history->x,
                       history->y, history->target,
                       frame_attachment_names[frame_attachment_at(history->image.point)]);
    if (history->lacks_tests) {
        inspector_rows_add(
            table, INSPECTOR_ROW_TEXT, "",
            "This context has no occlusion queries, so only draws that changed the pixel are listed.");
    } else if (history->touches.count == 0) {
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "Nothing in this frame covers it.");
    }
    ARRAY_FOR_EACH (touch, &history->touches) {
        const struct frame_event *event = touch->event;
        struct inspector_row *row =
            event->draw ? inspector_rows_add(table, INSPECTOR_ROW_ENTRY, "", "draw %zu %s%s%s",
                                             event->draw_number, fates[touch->fate].words,
                                             event->group[0] ? " · " : "", event->group)
                        : inspector_rows_add(table, INSPECTOR_ROW_ENTRY, "", "%s", event->call);
        row->draw_number = event->draw_number;
        row->is_alarming = touch->fate != FATE_PASSED;
        if (touch->fate == FATE_PASSED || has_changed(touch)) {
            describe_value(table, "  before", &touch->before);
            describe_value(table, "  after", &touch->after);
        }
    }
}

static void write_value(struct json *json, const char *key, const struct pixel_value *value) {
    if (value->count) {
        json_numbers(json, key, value->components, value->count);
    } else {
        json_string(json, key, NULL);
    }
}

void pixel_history_write(const struct pixel_history *history, const struct frame *frame,
                         struct json *json) {
    json_begin_object(json, NULL);
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)frame->base.summary.number);
    json_integer(json, "x", history->x);
    json_integer(json, "y", history->y);
    json_string(json, "target", history->target);
    json_string(json, "attachment",
                frame_attachment_names[frame_attachment_at(history->image.point)]);
    json_bool(json, "lists_rejected", !history->lacks_tests);
    for (int lists_draws = 1; lists_draws >= 0; lists_draws--) {
        json_begin_array(json, lists_draws ? "draws" : "events");
        ARRAY_FOR_EACH (touch, &history->touches) {
            if (lists_draws && !touch->event->draw) {
                continue;
            }
            json_begin_row(json, NULL);
            json_number(json, "index",
                        touch->event->draw ? (double)touch->event->draw_number : UNKNOWN);
            json_string(json, "call", touch->event->call);
            json_string(json, "rejected_by", fates[touch->fate].test);
            write_value(json, "before", &touch->before);
            write_value(json, "after", &touch->after);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_object(json);
}
