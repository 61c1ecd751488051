#include "frame_debugger/summary.h"

#include "frame_debugger/draw_view.h"

#include <string.h>

const char *const frame_attachment_names[FRAME_MAX_ATTACHMENTS] = {
    "color0", "color1", "color2", "color3", "color4",
    "color5", "color6", "color7", "depth",  "stencil"};

const char *const inspector_names[INSPECTOR_COUNT] = {
    "draw", "assembly", "vertex", "fragment", "raster", "calls", "stack", "warnings", "pixel"};
const char *const channel_names[CHANNEL_COUNT] = {"rgb", "red", "green", "blue", "alpha"};

const struct choices frame_attachment_choices = CHOICES("attachment", frame_attachment_names);
const struct choices inspector_choices = CHOICES("inspector", inspector_names);
const struct choices channel_choices = CHOICES("channel", channel_names);

const char *frame_summary_replay(const struct frame_summary *summary) {
    if (summary->differing_pixels) {
        return "differs";
    }
    return caveats_is_partial(&summary->caveats) ? "partial" : "exact";
}

struct call_site_text frame_event_name(const struct frame_event *event) {
    struct call_site_text name;
    if (!event->label[0] && event->origin) {
        return origin_name_with_line(event->origin);
    }
    text_format(name.text, sizeof name.text, "%s", event->label);
    return name;
}

static bool starts_pass(const struct frame_summary *summary, size_t draw_number) {
    const struct frame_event *draw = frame_summary_draw(summary, draw_number);
    const struct frame_event *before = frame_summary_draw(summary, draw_number - 1);
    return draw->target != before->target || strcmp(draw->groups, before->groups) != 0;
}

bool frame_summary_ends_pass(const struct frame_summary *summary, size_t draw_number) {
    return draw_number == summary->draws.count || starts_pass(summary, draw_number + 1);
}

size_t frame_summary_pass_of(const struct frame_summary *summary, size_t draw_number) {
    size_t pass = draw_number > 0;
    for (size_t number = 2; number <= draw_number; number++) {
        pass += starts_pass(summary, number);
    }
    return pass;
}

size_t frame_summary_end_of_pass(const struct frame_summary *summary, size_t pass) {
    size_t number = 1;
    while (number < summary->draws.count && (pass -= starts_pass(summary, number + 1)) > 0) {
        number++;
    }
    return number;
}
