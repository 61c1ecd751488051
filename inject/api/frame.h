/* What passes between the session and a graphics API in each frame. All of it is plain data. */
#pragma once

#include "frame_debugger/frame_ops.h"
#include "hud/hud.h"
#include "profiler/advice/findings.h"
#include "profiler/gpu_timer.h"

/* What is to happen to the frame that begins now. A zeroed plan only counts the app's calls. */
struct frame_plan {
    /* These apply to every thread and surface, until the next plan. */
    bool shows_hud;
    bool checks_errors; /* after every call */
    bool reads_errors;  /* at the frame's end, which waits for a threaded driver */
    bool
        may_search_for_errors; /* checks the calls for a short while, after a frame that had some */
    bool times_calls;
    bool tracks_persistence; /* finds the draws whose pixels last, which experiments must spare */

    /* A capture starts with the next call, and stays due until a report has its outcome. */
    bool captures;
    bool captures_next;         /* the frame after this one, which other threads may begin early */
    bool capture_may_wait;      /* for a frame that no thread has begun, as it names none */
    bool capture_needs_surface; /* frames end at a swap, so a thread with no surface has none */
    bool measures_capture;      /* keeps its cost out of the frame's time, and waits for the GPU */
    size_t capture_budget_bytes;

    /* What the API may still need resources for. It frees the rest. */
    unsigned expected_experiments;
    bool expects_sampling;
    bool expects_compact_hud;

    /* These apply to this frame of this surface. */
    bool reports_call_times; /* the frame gets all of its parts; needs `times_calls` */
    bool times_each_function;
    enum gpu_method gpu_method; /* GPU_BY_FINISH needs `reports_call_times` */
    bool times_gpu_scopes;
    bool needs_gpu_time;    /* it gets a head start, whatever that costs */
    bool is_thrifty;        /* only a viewer wants its GPU time, so head starts are rare */
    bool stamps_draw_spans; /* for the sampler, where timestamps are trusted inside a pass */
    enum timer_kind timer;  /* the user's setting */
    double usual_frame_ms;  /* which limits a head start */
    bool counts_statistics;
    bool audits;
    struct stack_needs stack_needs;
};

/* The parts of a report that cost too much to gather in every frame. */
struct report_request {
    uint64_t serial; /* names this frame in the results that the GPU delivers later */
    bool is_first_frame;
    bool waits_for_gpu;
    bool lists_functions;
    bool lists_objects;
    bool counts_overdraw;
};

enum capture_outcome {
    CAPTURE_PENDING, /* also where none was asked for */
    CAPTURE_DONE,
    CAPTURE_REFUSED,
};

struct capture_report {
    enum capture_outcome outcome;
    struct captured_frame *frame; /* if done; the session gives it to release_capture */
    struct error refusal;         /* if refused; it follows "because" */
};

/* One surface's latest frame. What was not planned or requested keeps its earlier value. */
struct frame_report {
    unsigned experiments;
    struct tally tally;
    struct call_table functions;
    struct findings findings;
    struct capture_report capture;

    size_t spared_draws;
    struct refused_draws unflattened; /* draws that an experiment could not give a flat colour */
    bool knows_persistence;           /* it has been tracked for long enough to judge any target */
    struct picture_legend legend;

    double texture_bytes;
    double buffer_bytes;
    double renderbuffer_bytes;
    struct hud_memory memory;
    uint64_t backlog; /* the frames by which the GPU is known to be behind */

    /* Results of this frame or of earlier ones, oldest first. They hold until the next plan. */
    size_t gpu_time_count;
    const struct gpu_scopes *gpu_times[GPU_FRAMES_IN_FLIGHT];
    size_t statistics_count;
    struct frame_statistics statistics[GPU_FRAMES_IN_FLIGHT];
};
