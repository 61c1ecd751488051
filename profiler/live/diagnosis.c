#include "profiler/live/diagnosis.h"

#include "base/number.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The trials take turns, so that a changing scene affects them all alike. */
    ROUNDS = 3,
    SLICE_MS = 100,
    MIN_SLICE_FRAMES = 2,
    MAX_SLICE_FRAMES = DIAGNOSIS_MAX_FRAMES / ROUNDS,
};

const char *const trial_names[TRIAL_COUNT] = {
    [ABLATION_FULL] = "unaltered",
    [ABLATION_TINY_TEXTURES] = "2x2 textures",
    [ABLATION_FLAT] = "flat shader",
    [ABLATION_FLAT_SCISSORED] = "flat shader, null viewport",
    [ABLATION_SCISSORED] = "null viewport",
    [TRIAL_ONE_PRIMITIVE] = "one primitive a draw",
    [TRIAL_NO_DRAWS] = "no draws",
    [TRIAL_DELAYED] = "delayed",
    [TRIAL_UNSYNCED] = "no vsync",
    [TRIAL_AS_IS] = "as it runs",
    [TRIAL_NO_DRAWS_SYNCED] = "no draws, with vsync",
};

struct diagnosis *diagnosis_create(bool is_window) {
    struct diagnosis *diagnosis = calloc(1, sizeof *diagnosis);
    if (diagnosis) {
        diagnosis->trial_count = is_window ? TRIAL_COUNT : TRIAL_UNSYNCED;
    }
    return diagnosis;
}

struct trial diagnosis_trial(const struct diagnosis *diagnosis) {
    static const unsigned other_experiments[TRIAL_COUNT] = {
        [TRIAL_ONE_PRIMITIVE] = EXPERIMENT_BIT(EXPERIMENT_2X2) |
                                EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT) | ALTER_TO_ONE_PRIMITIVE,
        [TRIAL_NO_DRAWS] = EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS),
        [TRIAL_NO_DRAWS_SYNCED] = EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS),
    };
    size_t id = diagnosis->slice % diagnosis->trial_count;
    unsigned experiment_mask =
        id < ABLATION_COUNT ? ablation_experiments[id] : other_experiments[id];
    if (id <= TRIAL_UNSYNCED) {
        experiment_mask |= EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
    }
    return (struct trial){(enum trial_id)id, experiment_mask, id < TRIAL_UNSYNCED,
                          id == TRIAL_DELAYED ? diagnosis->delay_ms : 0};
}

static double median(const struct diagnosis *diagnosis, size_t trial, enum frame_time what) {
    double ms[DIAGNOSIS_MAX_FRAMES];
    memcpy(ms, diagnosis->trials[trial].ms[what], sizeof ms);
    return number_median(ms, diagnosis->trials[trial].frames);
}

/* The first frames of a slice compile shaders, or fill the queue of those waiting to be shown. */
static size_t settling_frames(enum trial_id id) {
    return id < TRIAL_UNSYNCED ? 1 : 4;
}

void diagnosis_add_frame(struct diagnosis *diagnosis, const double *times_ms) {
    assert(diagnosis_progress(diagnosis) < 1);
    enum trial_id id = diagnosis_trial(diagnosis).id;
    if (diagnosis->slice_frames++ < settling_frames(id)) {
        return;
    }
    double ms[FRAME_TIME_COUNT];
    memcpy(ms, times_ms, FRAME_TIME_API * sizeof *ms);
    ms[FRAME_TIME_API] = ms[FRAME_TIME_CALLS] + ms[FRAME_TIME_GPU_WAIT];
    ms[FRAME_TIME_TOTAL] = ms[FRAME_TIME_APP] + ms[FRAME_TIME_API] + ms[FRAME_TIME_PRESENT];
    size_t frame = diagnosis->trials[id].frames++;
    for (size_t what = 0; what < FRAME_TIME_COUNT; what++) {
        diagnosis->trials[id].ms[what][frame] = ms[what];
    }
    diagnosis->slice_ms += ms[FRAME_TIME_TOTAL];
    size_t frames = diagnosis->slice_frames - settling_frames(id);
    if (frames == MAX_SLICE_FRAMES ||
        (frames >= MIN_SLICE_FRAMES && diagnosis->slice_ms >= SLICE_MS)) {
        diagnosis->slice++;
        diagnosis->slice_frames = 0;
        diagnosis->slice_ms = 0;
        /* A limiter or vsync gives itself away by waiting less when the frame is delayed. */
        diagnosis->delay_ms = (median(diagnosis, ABLATION_FULL, FRAME_TIME_APP) +
                               median(diagnosis, ABLATION_FULL, FRAME_TIME_PRESENT)) /
                              2;
    }
}

double diagnosis_progress(const struct diagnosis *diagnosis) {
    return (double)diagnosis->slice / (double)(ROUNDS * diagnosis->trial_count);
}

void diagnosis_conclude(struct diagnosis *diagnosis, struct verdict *verdict) {
    for (size_t trial = 0; trial < TRIAL_COUNT; trial++) {
        verdict->trials[trial].frames = diagnosis->trials[trial].frames;
        for (enum frame_time what = 0; what < FRAME_TIME_COUNT; what++) {
            verdict->trials[trial].ms[what] = median(diagnosis, trial, what);
        }
    }
    verdict->delay_ms = diagnosis->delay_ms;
    verdict->spared_draws = diagnosis->spared_draws;
    verdict_judge(verdict);
}
