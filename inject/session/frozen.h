/* A recorded frame while it stands in for the app's: what is selected, and how that looks. */
#pragma once

#include "base/image.h"
#include "hud/hud.h"
#include "inject/session/capture.h"

struct frozen {
    const struct captured *captured; /* NULL while the app runs */
    size_t selected;

    struct image image;
    struct error image_problem;
    struct draw_details details;
    uint64_t image_revision;
    bool image_is_valid;
    size_t image_draw;
    unsigned image_experiments;
};

/* Checks that the frame replays exactly, and selects its last draw. */
void frozen_enter(struct frozen *frozen, const struct captured *captured);

/* Leaves GL as the app left it. */
void frozen_leave(struct frozen *frozen);

const struct frame_summary *frozen_summary(const struct frozen *frozen);

/* Replays, if the image is not already that of the selected draw. False if there is none to show.
 */
bool frozen_update_image(struct frozen *frozen, unsigned experiment_mask);
