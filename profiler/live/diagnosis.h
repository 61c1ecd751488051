/* Trying experiments in turn on the running app, to name what limits it. */
#pragma once

#include "base/json.h"
#include "profiler/units.h"

enum limit {
    LIMIT_VERTEX = UNIT_VERTEX,
    LIMIT_FRAGMENT = UNIT_FRAGMENT,
    LIMIT_TEXTURE = UNIT_TEXTURE,
    LIMIT_RASTER = UNIT_RASTER,
    LIMIT_CPU,
    LIMIT_DRIVER,
    LIMIT_LIMITER,
    LIMIT_VSYNC,
    LIMIT_COUNT,
};

struct limit_words {
    const char *name;
    const char *part; /* of the frame */
    const char *verdict;
    const char *advice;
};

extern const struct limit_words limit_words[LIMIT_COUNT];

/* The first trials are those of enum ablation. */
enum trial_id {
    TRIAL_ONE_PRIMITIVE = ABLATION_COUNT,
    TRIAL_NO_DRAWS,
    TRIAL_DELAYED,
    /* From here on they are for windows only, and do not wait for the GPU. */
    TRIAL_UNSYNCED,
    TRIAL_AS_IS,
    TRIAL_NO_DRAWS_SYNCED,
    TRIAL_COUNT,
};

extern const char *const trial_names[TRIAL_COUNT];

/* Where a frame's time went, in ms. vhud's own is in none of them. */
enum frame_time {
    FRAME_TIME_APP,      /* outside GL calls */
    FRAME_TIME_CALLS,    /* inside them */
    FRAME_TIME_LISTS,    /* inside those that run display lists */
    FRAME_TIME_GPU_WAIT, /* waiting for the GPU at the end */
    FRAME_TIME_PRESENT,
    FRAME_TIME_THREAD_CPU,    /* up to the wait for the GPU */
    FRAME_TIME_OTHER_THREADS, /* their CPU time */
    FRAME_TIME_API,           /* the calls and the wait together */
    FRAME_TIME_TOTAL,
    FRAME_TIME_COUNT,
};

struct verdict {
    uint64_t frame; /* 0 for none */
    enum limit limit;
    enum limit next; /* the largest part that is neither that nor a cap */
    double parts_ms[LIMIT_COUNT];
    double frame_ms; /* as the app ran */
    struct {
        size_t frames;
        double ms[FRAME_TIME_COUNT]; /* medians */
    } trials[TRIAL_COUNT];
    double delay_ms;     /* of the delayed trial */
    size_t spared_draws; /* the most in a frame */
    char evidence[384];
};

enum {
    DIAGNOSIS_MAX_FRAMES = 96, /* of a trial */
};

struct diagnosis {
    size_t trial_count;
    size_t slice; /* a run of frames under one trial; each trial gets several */
    size_t slice_frames;
    double slice_ms;
    double delay_ms;
    size_t spared_draws;
    struct {
        size_t frames;
        double ms[FRAME_TIME_COUNT][DIAGNOSIS_MAX_FRAMES];
    } trials[TRIAL_COUNT];
};

/* To be freed. NULL without memory. */
struct diagnosis *diagnosis_create(bool is_window);

/* How the next frame is to be run. */
struct trial {
    enum trial_id id;
    unsigned experiments;
    bool finishes;   /* waits for the GPU before the present */
    double delay_ms; /* and then for this long */
};

struct trial diagnosis_trial(const struct diagnosis *diagnosis);

/* Takes all but the sums, FRAME_TIME_API and FRAME_TIME_TOTAL. */
void diagnosis_add_frame(struct diagnosis *diagnosis, const double *times_ms);

/* From 0 to 1, where no more frames are needed. */
double diagnosis_progress(const struct diagnosis *diagnosis);

/* Fills in the medians, and judges them. */
void diagnosis_conclude(struct diagnosis *diagnosis, struct verdict *verdict);

/* In verdict.c */
void verdict_judge(struct verdict *verdict);
void verdict_write(const struct verdict *verdict, struct json *json);
