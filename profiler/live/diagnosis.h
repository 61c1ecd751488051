/* The course of a diagnosis: watching the app, replaying a frame, and then the trials it needs. */
#pragma once

#include "profiler/live/verdict.h"
#include "profiler/replay/passes.h"

enum diagnosis_stage {
    STAGE_WATCH,
    STAGE_REPLAY,
    STAGE_ABLATIONS, /* only without a replay */
    STAGE_CAPS,
    STAGE_LATE,
    STAGE_DONE,
};

struct diagnosis;

/* To be freed. NULL without memory. */
struct diagnosis *diagnosis_create(bool is_window, int swap_interval);

enum diagnosis_stage diagnosis_stage(const struct diagnosis *diagnosis);

/* From 0 to 1. */
double diagnosis_progress(const struct diagnosis *diagnosis);

/* In the stages that run on the app's frames: how the next one is to be run, and what it gave. */
struct trial {
    enum trial_id id;
    struct trial_type type;
    double delay_ms;
};

struct trial diagnosis_trial(const struct diagnosis *diagnosis);
void diagnosis_add_frame(struct diagnosis *diagnosis, const struct watched_frame *frame,
                         const struct call_table *calls, struct unaltered_draws unaltered);

/*
 * In STAGE_REPLAY: how deep to profile, and then one of the two outcomes. After a noisy profile the
 * stage stays, for another of the same frame. `why` follows "because".
 */
enum profile_depth diagnosis_depth(const struct diagnosis *diagnosis, size_t draws);
void diagnosis_add_replay(struct diagnosis *diagnosis, const struct profile *profile,
                          const struct frame_summary *summary);
void diagnosis_forgo_replay(struct diagnosis *diagnosis, const char *why);

/* At the end of the watch: see run_queue_stretch. */
void diagnosis_stretch_workers(struct diagnosis *diagnosis, double stretch);

/* At any stage, from what is known by then. Leaves the frame's number at 0. */
void diagnosis_conclude(const struct diagnosis *diagnosis, struct verdict *verdict);
