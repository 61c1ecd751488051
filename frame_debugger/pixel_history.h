/* Everything in a frame that touched one pixel of one image. */
#pragma once

#include "base/json.h"
#include "base/pixels.h"
#include "base/variant_refusal.h"
#include "frame_debugger/inspector_rows.h"
#include "frame_debugger/summary.h"

/* The tests are in the order that the pipeline makes them. */
enum fate {
    FATE_ABSENT, /* it does not cover the pixel */
    FATE_CULLED,
    FATE_SCISSORED,
    FATE_DISCARDED,
    FATE_ALPHA_TEST,
    FATE_STENCIL_TEST,
    FATE_DEPTH_TEST,
    FATE_MASKED,
    FATE_PASSED,
    FATE_UNKNOWN, /* the tests could not be run; never listed in a history */
    FATE_COUNT,
};

struct pixel_touch {
    const struct frame_event *event;
    enum fate fate;
    struct pixel_value before;
    struct pixel_value after;
};

bool pixel_touch_has_changed(const struct pixel_touch *touch);

struct pixel_history {
    /* The pixel: it lies within this attachment of this draw's target, and counts from the top. */
    size_t draw_number;
    int attachment;
    const char *target; /* its name */
    int layer;
    bool has_layers; /* so that the layer is worth naming */
    int x;
    int y;

    /* What the API found */
    bool lacks_tests;                    /* so it has only the draws that changed the pixel */
    enum variant_refusal hides_discards; /* why a draw that is not listed may have discarded it */
    ARRAY(struct pixel_touch) touches;
};

void pixel_history_describe(const struct pixel_history *history, struct inspector_rows *table);
void pixel_history_write(const struct pixel_history *history, const struct frame_summary *summary,
                         struct json *json);
