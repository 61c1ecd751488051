/* Experiments on the running app, and what they show of its waits and of the GPU's work. */
#pragma once

#include "profiler/live/judgement.h"

/* The first are those of `enum ablation`. */
enum trial_id {
    /* These stand in for the replay of a frame that cannot be captured. */
    TRIAL_ONE_PRIMITIVE = ABLATION_COUNT,
    TRIAL_NO_DRAWS,
    /* These look for caps, and alter no pixel. */
    TRIAL_CONTROL,
    TRIAL_DELAYED,
    TRIAL_DRAINED,
    TRIAL_UNSYNCED,
    TRIAL_LATE, /* delayed by more than any wait could absorb */
    /* Not an experiment */
    TRIAL_WATCH,
    TRIAL_COUNT,
};

#define TRIAL_BIT(id) (1U << (id))

enum {
    ABLATION_TRIALS = TRIAL_BIT(TRIAL_CONTROL) - 1
};

struct trial_type {
    const char *name;
    unsigned experiments;
    bool drains;            /* it waits for the GPU before the present */
    size_t settling_frames; /* they compile shaders, or fill or empty the display's queue */
};

struct trial_type trial_type(enum trial_id id);

struct trial_frames {
    double delay_ms; /* before each present */
    size_t count;
    struct watched_frame frames[WATCH_MAX_FRAMES];
};

/* Each of these takes all TRIAL_COUNT trials. */

/* Returns a mask of the trials that the frame's waits call for, and sets their delays. */
unsigned trials_plan_caps(struct trial_frames *trials, const struct evidence *evidence,
                          bool is_window);

/* The same for TRIAL_LATE, once those have run. */
unsigned trials_plan_late(struct trial_frames *trials);

/* Adds to `caps` what the trials that have run show. */
void trials_find_caps(const struct trial_frames *trials, int swap_interval, struct caps *caps);

/* Whether a delayed frame has been seen to sleep as long as any other. */
bool trials_show_fixed_wait(const struct trial_frames *trials);

/* The draws that the ablations left as they were. */
struct unaltered_draws {
    size_t spared;
    struct refused_draws refused;
};

struct gpu_work trials_find_gpu_work(const struct trial_frames *trials,
                                     struct unaltered_draws unaltered);
