/* Everything in a frame that touched one pixel of one image. Call between the frame's guards. */
#pragma once

#include "base/json.h"
#include "frame_debugger/gl/probe/fragment_tests.h"
#include "frame_debugger/inspector_rows.h"

struct pixel_touch {
    const struct frame_event *event;
    enum fate fate;
    struct pixel_value before;
    struct pixel_value after;
};

struct pixel_history {
    struct frame_image image;
    const char *target; /* its name */
    int x;
    int y;            /* from the top */
    bool lacks_tests; /* so it has only the draws that changed the pixel */
    ARRAY(struct pixel_touch) touches;
};

/* `image`, `target`, `x` and `y` must be set, and within the image. `issue` carries out each event.
 */
bool pixel_history_trace(struct pixel_history *history, const struct frame *frame,
                         struct replay_visitor issue, struct error *error);
void pixel_history_describe(const struct pixel_history *history, struct inspector_rows *table);
void pixel_history_write(const struct pixel_history *history, const struct frame *frame,
                         struct json *json);
