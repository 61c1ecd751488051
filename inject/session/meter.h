/* What is measured of one surface's frames, beyond the tally. */
#pragma once

#include "hud/hud.h"
#include "profiler/advice/advice.h"
#include "profiler/gl/timing/gpu_clock.h"
#include "profiler/gl/timing/statistics.h"

#include <pthread.h>

/* A moment on the presenting thread, by three clocks. */
struct moment {
    int64_t real_ns;
    int64_t thread_ns;
    int64_t process_ns;
};

struct moment moment_now(void);

/* What the GPU has told during this present. `frame` is the one it is of, or 0 if that is lost. */
struct late_scopes {
    const struct gpu_scopes *scopes;
    uint64_t frame;
    double idle_ms;
};

struct late_statistics {
    struct frame_statistics ready;
    uint64_t frame;
};

/* A zeroed meter is ready for use. */
struct meter {
    bool reads_clocks; /* in the frame under way */
    bool is_exact;
    bool lists_calls;
    bool has_fresh_calls;
    uint64_t serial; /* frames get theirs as they close, and their numbers only after the swap */
    pthread_t thread;
    struct moment frame_began;
    struct moment present_began;
    struct moment swap_began;
    double stalls_ms;

    int64_t next_timed_ns;
    int64_t next_scoped_ns;
    int64_t next_audit_ns;
    int64_t next_poll_ns;
    uint64_t polled_at_command;
    bool waits_at_scopes;

    double timing_ms; /* what timing the calls last cost */

    struct late_scopes late_scopes[GPU_FRAMES_IN_FLIGHT];
    size_t late_scopes_count;
    struct late_statistics late_statistics[GPU_FRAMES_IN_FLIGHT];
    size_t late_statistics_count;

    struct timed_frames timed_frames;
    struct call_table calls;
    struct gpu_scopes scopes;
    struct hud_memory memory;
    size_t spared_draws; /* of the last frame */
    struct picture_legend legend;
    struct advisor advisor;
};
