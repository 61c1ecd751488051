/* Splitting a draw of the running app into units, by timing its ablations in a scratch image. */
#pragma once

#include "profiler/gl/sampling/stamped_probes.h"

/* A zeroed one is timed by waiting for the GPU. */
struct probe {
    struct stamped_probes *stamped;
    const struct timer_calibration *calibration;
    bool times_real_draw;
};

/* For one that is timed by timestamps. With `is_before_draw` they time the app's draw too. */
struct probe probe_begin(struct stamped_probes *stamped,
                         const struct timer_calibration *calibration, bool is_before_draw);

/*
 * Just after the app's own draw. The result goes to the order's frame. With `may_be_late` that can
 * be left to stamped_probes_take_ready.
 */
void probe_run(struct probe probe, const struct repeated_draw *draw, struct probe_order order,
               bool may_be_late);
