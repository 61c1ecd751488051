/* One replay up to a draw, and all that the debugger shows of it. Call between the frame's guards.
 */
#pragma once

#include "frame_debugger/draw_view.h"
#include "frame_debugger/gl/replay.h"

struct step_request {
    size_t draw_number;
    struct image_selector selector;
    bool wants_outline;
    bool wants_mesh;
};

/* It starts zeroed, and serves one frame. */
struct step {
    struct draw_view view;
    struct pixels pixels; /* of the subject; where there are none, `problem` says why */
    struct error problem;
    struct image outline;
    struct id_map thumbnails;
};

/* `issue` carries out each event. The frame's own sheets are left as they are. */
void step_take(struct step *step, const struct frame *frame, struct step_request request,
               struct replay_visitor issue);
void step_finish(struct step *step);
