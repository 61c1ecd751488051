/* What is measured of one surface's frames, beyond the tally. */
#pragma once

#include "hud/hud.h"
#include "profiler/advice/advice.h"

#include <pthread.h>

/* A moment on the presenting thread, by three clocks. */
struct moment {
    int64_t real_ns;
    int64_t thread_ns;
    int64_t process_ns;
};

struct moment moment_now(void);

/* A zeroed meter is ready for use. */
struct meter {
    bool reads_clocks; /* in the frame under way */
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

    struct timed_frames timed_frames;
    struct call_table calls;
    struct gpu_scopes scopes;
    struct hud_memory memory;
    struct picture_legend legend;
    struct advisor advisor;
};
