/* The `inspect` file: a frozen frame, and one draw's whole state. Call between the frame's guards.
 */
#pragma once

#include "base/json.h"
#include "frame_debugger/draw_view.h"
#include "frame_debugger/gl/inspect/warnings.h"

struct inspection {
    size_t draw_number;           /* 0 is for a frame without any */
    const struct draw_view *view; /* of that draw */
    const struct warnings *warnings;
    struct replay_visitor issue; /* carries out each event */
};

bool inspect_save(const struct frame *frame, struct inspection inspection, const char *path,
                  struct error *error);

/* For file.c: the fields that say what state the draw has, once a replay has reached it. */
void inspect_write_state(struct json *json, const struct frame *frame,
                         const struct frame_event *event);
