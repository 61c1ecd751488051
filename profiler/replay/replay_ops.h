/* What the replay profiler needs of a graphics API. The frame is frozen during every call. */
#pragma once

#include "base/error.h"
#include "frame_debugger/frame_ops.h"
#include "profiler/replay/profile.h"

#define REPLAY_NO_SPAN SIZE_MAX

struct planned_event {
    unsigned experiments; /* a mask; only draws are altered */
    size_t span;          /* from 0, or REPLAY_NO_SPAN */
    bool is_skipped;      /* even a display list, whose changes of state are then lost too */
};

/* How to replay the frame once. A span is a run of consecutive events, timed as one. */
struct replay_plan {
    struct planned_event *events; /* one for each event of the frame's summary */
    size_t span_count;            /* the spans are numbered in the order of their events */
    size_t last_draw;          /* the number of the draw to stop after, or 0 for the whole frame */
    double head_start_ms;      /* how long filler work is to keep the GPU busy beforehand */
    double filler_draw_ms;     /* what each draw of that work is taken to last */
    bool skips_transfer_calls; /* uploads, copies and the like, between the events */
    bool drains;               /* the GPU, before each span */
    bool reads_back;           /* into main memory, where the app did, each time on an idle GPU */
};

/* What was in fact changed of a draw. An experiment may find nothing to change, or be refused. */
struct event_effects {
    bool has_flat_shader;
    bool has_tiny_textures;
    bool has_edited_shader;
    bool is_scissored;
    enum variant_refusal flat_refusal; /* why it has no flat shader, if one was planned */
};

/* The arrays are the caller's. */
struct replay_result {
    struct event_effects *effects; /* one for each event */
    struct timed_span *spans;
    double between_ms; /* all the time outside the spans, so the whole frame's if there are none */
    double issue_ms;   /* how long the CPU took to issue the frame */
    double lead_ms;    /* how long after the CPU the GPU began it, if a head start was planned */
    double filler_draw_ms;   /* what each filler draw did last, or 0 */
    double read_backs_ms;    /* if they were planned */
    bool has_transfer_calls; /* these two say what the frame has, whatever the plan */
    bool has_read_backs;
};

struct pixel_count {
    bool is_wanted;
    bool may_discard; /* what it discards is counted too */
    double pixels;    /* UNKNOWN until it is counted, and if it cannot be */
};

struct pixel_request {
    struct pixel_count *draws; /* indexed by draw number - 1 */
    size_t counted;            /* so many draws are passed over */
    double timeout_ms;
    bool ignores_tests; /* count what the depth and stencil tests reject too */
};

/* Each API's own. */
struct replay_timer;

struct replay_ops {
    /*
     * Calibrates the timer into `profile->timer`, as the setting `timer` allows. Also fills in the
     * events of the new profile, all but their costs.
     */
    bool (*prepare)(const struct captured_frame *frame, struct profile *profile,
                    enum timer_kind setting, struct error *error);
    /*
     * Reports that the parts, as `timer` measured them, missed the whole frame. Timestamps inside a
     * pass are then never trusted again, live or frozen, and `timer` is calibrated anew. False if
     * there is no other timer to change to, or `setting` forbids it.
     */
    bool (*change_timer)(const struct captured_frame *frame, struct timer_calibration *timer,
                         enum timer_kind setting);
    /* Measures the overhead of `timer` again, as is due when the GPU has changed its speed. */
    bool (*recalibrate)(const struct captured_frame *frame, struct timer_calibration *timer,
                        enum timer_kind setting);
    /* Makes a timer for plans of up to `max_spans`. NULL without memory. */
    struct replay_timer *(*start)(const struct captured_frame *frame,
                                  const struct timer_calibration *calibration, size_t max_spans);
    /*
     * Replays the frame from its start, and waits for the times. Setting up an experiment lies
     * outside a span of one event.
     */
    void (*time)(struct replay_timer *timer, const struct replay_plan *plan,
                 struct replay_result *result);
    /* Frees the timer. */
    void (*finish)(struct replay_timer *timer);
    /*
     * Counts one of the wanted draws if any is left, and more until the timeout has passed. Returns
     * how many of the frame's draws have been dealt with in all.
     */
    size_t (*count_pixels)(const struct captured_frame *frame, const struct pixel_request *request);
};
