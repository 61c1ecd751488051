/*
 * When a running app's frame gets a head start, and how long.
 *
 * A GPU that runs out of commands waits for the CPU, and timestamps count that wait as work. So a
 * frame's timestamps give its busy time only if the GPU began the frame after the CPU had issued
 * all of it. Where that does not happen by itself, filler draws hold the GPU back now and then.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* One context's. It starts zeroed. */
struct head_start {
    double issue_ms;       /* how long the CPU has lately taken to issue a frame */
    double busy_ms;        /* the GPU's last busy time */
    double least_busy_ms;  /* by the last frame's timestamps */
    double extra;          /* a share of `issue_ms`, which grows when a head start runs out */
    double filler_draw_ms; /* in the last head start that has been timed, or 0 */
    int64_t due_ns;
};

/* Whether it is time to find the GPU's busy time again. */
bool head_start_is_due(const struct head_start *head_start, int64_t now_ns);

/* 0 if it is not known yet, or would make a frame of `frame_ms` visibly late. */
double head_start_ms(const struct head_start *head_start, double frame_ms);

/* An idle GPU lowers its clock, and then takes longer over a filler draw than `calibrated_ms`. */
double head_start_filler_ms(const struct head_start *head_start, double calibrated_ms);

struct issued_frame {
    double issue_ms;
    double head_start_ms; /* 0 for none */
    double own_ms;        /* the CPU's time to queue the filler draws */
    bool was_checked;     /* the GPU was asked whether it had begun the frame */
    bool was_ahead;       /* it had not */
    bool is_sampled; /* it times the sampler's spans, and so gives no time for the whole frame */
    bool is_thrifty; /* head starts may take only a quarter of their usual share */
};

void head_start_note_frame(struct head_start *head_start, struct issued_frame frame,
                           int64_t now_ns);

/*
 * Once the frame's timestamps have been read, `gpu_ms` apart. Returns whether that is the GPU's
 * busy time. If not, it is an upper bound.
 */
bool head_start_note_time(struct head_start *head_start, struct issued_frame frame, double gpu_ms,
                          int64_t now_ns);
