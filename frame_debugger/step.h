/* All that the debugger shows of one draw, from one replay that stops there. */
#pragma once

#include "base/id_map.h"
#include "base/pixels.h"
#include "frame_debugger/draw_view.h"
#include "frame_debugger/picture_legend.h"

struct step_request {
    size_t draw_number; /* 0 only in a frame without draws */
    struct image_selector selector;
    unsigned experiments;
    bool wants_outline;
    bool wants_mesh;
};

/* It starts zeroed, and serves one frame. */
struct step {
    struct draw_view view;
    struct pixels pixels; /* of the selected image; where there are none, `problem` says why */
    struct error problem;
    struct image outline; /* of the target's size or empty; alpha marks the draw's edges */
    struct picture_legend legend;
    struct id_map thumbnails; /* a struct image for each texture, under a key of the API's choice */
};

/* Forgets the draw. The thumbnails and the inspectors that describe the whole frame stay. */
void step_clear(struct step *step);
void step_finish(struct step *step);
