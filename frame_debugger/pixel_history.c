#include "frame_debugger/pixel_history.h"

#include "base/number.h"
#include "frame_debugger/picture.h"

#include <string.h>

static const struct {
    const char *test; /* that rejected it */
    const char *description;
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

bool pixel_touch_has_changed(const struct pixel_touch *touch) {
    bool differs = false;
    for (size_t i = 0; i < touch->after.count; i++) {
        double before = touch->before.components[i];
        double after = touch->after.components[i];
        differs |= before != after && (number_known(before) || number_known(after));
    }
    return differs;
}

static void describe_value(struct inspector_rows *table, const char *label,
                           const struct pixel_value *value) {
    char text[96];
    picture_format_value(value, text, sizeof text);
    struct inspector_row *row = inspector_rows_add(table, INSPECTOR_ROW_FIELD, label, "%s", text);
    row->swatch = value->count ? picture_color_of(value) : 0;
}

void pixel_history_describe(const struct pixel_history *history, struct inspector_rows *table) {
    char layer[32] = "";
    if (history->has_layers) {
        text_format(layer, sizeof layer, ", layer %d", history->layer);
    }
    inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "pixel %d %d of %s, %s%s", history->x,
                       history->y, history->target, frame_attachment_names[history->attachment],
                       layer);
    if (history->lacks_tests) {
        inspector_rows_add(
            table, INSPECTOR_ROW_TEXT, "",
            "Its tests cannot be repeated here, so only draws that changed the pixel are listed.");
    } else if (history->hides_discards) {
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, "",
                           "A draw is not listed if it discarded the pixel and %s.",
                           variant_refusals[history->hides_discards].text);
    } else if (history->touches.count == 0) {
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "Nothing in this frame covers it.");
    }
    ARRAY_FOR_EACH (touch, &history->touches) {
        const struct frame_event *event = touch->event;
        bool has_label = event->label[0] && strcmp(event->label, event->group) != 0;
        struct inspector_row *row =
            event->draw_number
                ? inspector_rows_add(table, INSPECTOR_ROW_ENTRY, "", "draw %zu %s%s%s%s%s",
                                     event->draw_number, fates[touch->fate].description,
                                     event->group[0] ? " · " : "", event->group,
                                     has_label ? " · " : "", has_label ? event->label : "")
                : inspector_rows_add(table, INSPECTOR_ROW_ENTRY, "", "%s", event->call);
        row->draw_number = event->draw_number;
        row->is_one_line = true;
        row->origin = event->label[0] ? NULL : event->origin;
        row->is_alarming = touch->fate != FATE_PASSED;
        if (touch->fate == FATE_PASSED || pixel_touch_has_changed(touch)) {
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

void pixel_history_write(const struct pixel_history *history, const struct frame_summary *summary,
                         struct json *json) {
    json_begin_object(json, NULL);
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)summary->number);
    caveats_write(&summary->caveats, json);
    json_integer(json, "x", history->x);
    json_integer(json, "y", history->y);
    json_string(json, "target", history->target);
    json_string(json, "attachment", frame_attachment_names[history->attachment]);
    json_integer(json, "layer", history->layer);
    json_bool(json, "lists_rejected", !history->lacks_tests);
    variant_refusal_write(json, "hides_discards", history->hides_discards);
    for (int lists_draws = 1; lists_draws >= 0; lists_draws--) {
        json_begin_array(json, lists_draws ? "draws" : "events");
        ARRAY_FOR_EACH (touch, &history->touches) {
            if (lists_draws && !touch->event->draw_number) {
                continue;
            }
            json_begin_row(json, NULL);
            json_number(json, "index",
                        touch->event->draw_number ? (double)touch->event->draw_number : UNKNOWN);
            json_string(json, "call", touch->event->call);
            origin_write(touch->event->origin, json, "function");
            json_string(json, "rejected_by", fates[touch->fate].test);
            write_value(json, "before", &touch->before);
            write_value(json, "after", &touch->after);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_object(json);
}
