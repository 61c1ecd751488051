/* The HUD: a model in, a draw list out. */
#pragma once

#include "frame_debugger/viewer.h"
#include "hud/hotspot.h"
#include "hud/style.h"
#include "hud/view.h"
#include "profiler/device/loads.h"
#include "profiler/history.h"
#include "profiler/legend.h"
#include "profiler/live/likely_limit.h"
#include "profiler/live/unit_loads.h"
#include "profiler/live/verdict.h"
#include "profiler/replay/profile.h"
#include "profiler/scopes.h"
#include "render/draw_list.h"

enum keyboard_state {
    KEYBOARD_ABSENT,
    KEYBOARD_WITH_APP,
    KEYBOARD_HELD,
};

struct hud_frozen {
    const struct frame_summary *summary;
    size_t selected; /* 0 only in a frame without draws */
    const struct viewer *viewer;
    const struct draw_view *view;
    struct pixel_readout readout; /* under the pointer, or else the cursor */
    size_t warning_count;
    int image_width; /* 0 when the target cannot be shown, and `image_problem` says why */
    int image_height;
    const char *image_problem;
};

/* Work that takes a while, and that Esc cancels. */
struct hud_task {
    const char *label; /* NULL for none */
    double progress;
};

/* Of `freeze when`. Each text is NULL for none. */
struct hud_condition {
    const char *text;      /* while it is armed */
    double cost_ms;        /* a frame */
    const char *refusal;   /* of the latest frame's capture; it follows "because" */
    const char *last_miss; /* a frame that met it, and could not be frozen */
    const char *met;       /* by this frame */
};

struct hud_pointer {
    bool is_here; /* over this surface, while the HUD has the input */
    int x;
    int y;
};

struct hud_memory {
    enum load_source driver_source;
    size_t count;
    struct hud_object {
        char name[64];
        char description[64];
        double bytes;
    } largest[8];
};

struct hud_model {
    const struct view *view;
    const char *renderer;
    const char *api;
    const struct history *history;
    unsigned experiments;
    size_t spared_draws; /* by the experiments, in the last frame */
    enum keyboard_state keyboard;
    struct hud_pointer pointer;
    const char *clock; /* how it is altered; NULL if it is not */
    size_t edit_count;
    bool is_recording;
    const char *notice; /* NULL for none */
    bool notice_is_failure;
    const struct hud_frozen *frozen; /* NULL while the app runs */
    const struct profile *profile;   /* NULL for none */
    size_t profile_cursor;           /* an entry's number, or 0 */
    struct hud_condition condition;
    struct hud_task task;
    bool shows_task_alone;
    const struct unit_loads *unit_loads;
    bool shows_percent;                      /* unit loads as a share of the frame time */
    const struct device_loads *device_loads; /* NULL for none */
    const struct verdict *verdict;           /* NULL for none */
    const struct hud_style *style;
    struct likely_limit limit;
    double elapsed_s;
    const struct hitch_list *hitches; /* NULL for none */
    const struct call_table *calls;
    const struct gpu_scopes *scopes;
    const struct hud_memory *memory;
    const struct picture_legend *legend;
    const struct message_list *messages;
};

/* Whether keys, clicks and taps go to the HUD. */
static inline bool hud_has_controls(const struct hud_model *model) {
    return model->keyboard == KEYBOARD_HELD || model->frozen;
}

/* In pixels to the em. Text keeps its share of the surface, down to the smallest legible size. */
int hud_font_size(int width, int height, double scale);

/* Fills a list that has just been begun, and replaces the hotspots. */
struct page_look hud_build(struct draw_list *list, hotspot_list *hotspots,
                           const struct hud_model *model);
