/*
 * What a sample needs of each draw of one surface's frame, and what came of it. Any thread that
 * draws for the surface takes part. Each context's draws are counted apart, in a lane of their own.
 */
#pragma once

#include "profiler/gpu_timer.h"
#include "profiler/live/draw_spans.h"
#include "profiler/live/probe_result.h"
#include "profiler/live/unit_loads.h"

#include <stdatomic.h>
#include <stdint.h>

enum {
    MAX_LANES = 4,
    MAX_PROBE_RESULTS = 2 * UNIT_STRATA,
};

enum sampler_phase {
    SAMPLER_IDLE,
    SAMPLER_TIMING_SPANS,
    SAMPLER_PROBING,
};

struct lane {
    unsigned context; /* its number */
    size_t draws;     /* so far in the frame */
    size_t span;      /* of the next draw */
    bool is_stamped;  /* its spans are timed by timestamps, and not by waits */
    bool is_awaited;  /* those have yet to be read */
    bool has_gaps;    /* its times may include waits of the GPU for the CPU */
    struct draw_spans spans;
    struct draw_spans last_spans;
};

struct pick {
    size_t lane;
    struct picked_draw draw;
    struct probe_band band;
};

/*
 * A zeroed one is idle. The sampler may use the members between sampled_frame_end and
 * sampled_frame_begin, except `results` and the lanes that are awaited.
 */
struct sampled_frame {
    _Atomic enum sampler_phase phase;
    struct sample_ticket ticket;
    uint64_t spans_frame;
    enum timer_kind timer_setting;
    size_t expected_draws;
    bool adopts_draws; /* those made with no surface that presents */
    double floor_ms;
    bool is_hurried; /* for the first estimate, which may wait for its results */
    const char *refusal;

    struct lane lanes[MAX_LANES];
    struct pick picks[UNIT_STRATA];
    unsigned picked; /* a bit for each stratum whose draw is still to come */
    struct probe_result results[MAX_PROBE_RESULTS];
    size_t result_count;
    struct sampled_frame *next;
};

/* For the sampler */

void sampled_frame_begin(struct sampled_frame *frame, enum sampler_phase phase);
/* Returns how many draws it has seen. */
size_t sampled_frame_end(struct sampled_frame *frame);
bool sampled_frame_awaits_spans(struct sampled_frame *frame);
/* `results` has room for MAX_PROBE_RESULTS. Returns how many there were. */
size_t sampled_frame_take_results(struct sampled_frame *frame, struct probe_result *results);
/* Ends it, and drops all that is still to come. Due before its memory is freed. */
void sampled_frame_forget(struct sampled_frame *frame);

/* For the threads that draw */

struct draw_task {
    enum sampler_phase phase; /* SAMPLER_IDLE if there is nothing to do for this draw */
    struct sample_ticket ticket;
    enum timer_kind timer_setting;
    size_t lane;
    size_t draw;
    uint32_t shaders; /* an id, or 0 if they are unknown */
    size_t span;
    bool ends_span;
    bool wants_state; /* of a draw that may be heavy, for sampled_frame_note_state */
    bool is_stamped;  /* or else the draw is to be timed by waiting */
    bool is_hurried;
    size_t unwatched; /* how many of the next draws need no task, if sampled_frame_skip hears so */
};

/* Whether some frame wants the draws that are made with no surface that presents. */
bool sampled_frame_has_adopter(void);

/* Before a draw. `own` is NULL for such a draw. `can_stamp` counts for a lane's first. */
struct draw_task sampled_frame_next_draw(struct sampled_frame *own, unsigned context,
                                         uint32_t shaders, bool can_stamp);
void sampled_frame_skip(const struct draw_task *last, size_t draws);

/* Ends the frame's sampling. `reason` follows "because". */
void sampled_frame_refuse(const struct draw_task *task, const char *reason);

void sampled_frame_note_state(const struct draw_task *task, uint32_t state);
void sampled_frame_add_to_span(const struct draw_task *task, double ms);
void sampled_frame_add_stamped_spans(const struct draw_task *task, const double *ms, size_t count,
                                     bool has_gaps);

/* For a draw of a probing frame, which took `ms`. That may be UNKNOWN. */
struct probe_order sampled_frame_weigh(const struct draw_task *task, double ms);
void sampled_frame_add_result(const struct probe_result *result);
