/* A recorded frame while it stands in for the app's: what is selected, and how that looks. */
#pragma once

#include "frame_debugger/gl/inspect/step.h"
#include "frame_debugger/gl/inspect/warnings.h"
#include "hud/hud.h"
#include "inject/gl/capture_request.h"

/* What a replay was made for. */
struct frozen_key {
    struct step_request request;
    unsigned experiments;
    unsigned edits;
};

struct frozen {
    const struct captured *captured; /* NULL while the app runs */
    size_t selected;
    struct viewer viewer;

    struct step step;
    struct picture_legend legend; /* of that step */
    struct frozen_key taken;
    bool has_step;

    struct warnings warnings;
    bool has_warnings;

    struct image image; /* the step's, as the viewer has it shown */
    uint64_t image_revision;
    enum channel image_channel;
    int image_thickness; /* of the outline; 0 for none */
};

/* Checks that the frame replays exactly, and selects its last draw. */
void frozen_enter(struct frozen *frozen, const struct captured *captured);

/* Leaves GL as the app left it. */
void frozen_leave(struct frozen *frozen);
const struct frame_summary *frozen_summary(const struct frozen *frozen);

/* Replays, unless `step` already is what the viewer asks for. */
void frozen_update_step(struct frozen *frozen, enum mode mode);

/* Also the step. False if there is no image to show. */
bool frozen_update_image(struct frozen *frozen, enum mode mode, int surface_width);

/* That takes a replay, so it is left until they are wanted. */
void frozen_find_warnings(struct frozen *frozen);

/* The selected draw's main image, with no outline. */
bool frozen_read_target(const struct frozen *frozen, struct image *image, struct error *error);
struct hud_readout frozen_read_out(const struct frozen *frozen, int x, int y);
