/*
 * vhud's work in the running app's frames, beyond its usual share. It is taken out of the frame's
 * time, and marks the frame as disturbed. Spans may nest, and may be on any thread.
 */
#pragma once

#include "base/time_account.h"

enum disturbance {
    DISTURBED_BY_HUD_SETUP,
    DISTURBED_BY_COMMAND,
    DISTURBED_BY_CAPTURE,
    DISTURBED_BY_AUDIT,
    DISTURBED_BY_DIAGNOSIS,
    DISTURBED_BY_FILE,
    DISTURBED_BY_SAMPLING,
    DISTURBED_BY_TIMING,
    DISTURBANCE_COUNT,
};

struct own_span {
    enum frame_part before;
};

struct own_span own_time_begin(enum disturbance disturbance);

/*
 * For a wait for the app's own work on the GPU. The app might have waited as long itself, so only
 * as much is taken out as the lost overlap with the CPU can explain.
 */
struct own_span own_time_begin_wait(enum disturbance disturbance);

void own_time_end(struct own_span span);

/* For vhud's work that the GPU has just done, and that vhud did not wait for. The app may have. */
void own_time_add_on_gpu(enum disturbance disturbance, double ms);

/* All that this thread has added so. */
double own_time_on_gpu_ms(void);

/* Of the spans that have ended on all threads, without the waits. */
int64_t own_time_everywhere_ns(void);

/* Words for the latest disturbance on this thread, which follow "vhud". */
const char *own_time_latest_activity(void);
