#include "profiler/hitch/log.h"

#include "base/fork.h"
#include "base/real_time.h"
#include "base/wakeup.h"
#include "profiler/hitch/analysis.h"
#include "profiler/hitch/cause.h"
#include "profiler/hitch/watchdog.h"

#include <string.h>

enum {
    MAX_HITCHES = 32,
    MAX_GPU_SPIKES = 16,
    MAX_QUEUED_FRAMES = 3, /* by which a wait for the GPU can follow the frame that was slow */
    WAIT_TIMEOUT_S = 2,
};

static struct {
    struct slow_frame *hitches[MAX_HITCHES];
    size_t hitch_count;
    struct gpu_spike {
        unsigned surface;
        uint64_t frame;
        double excess_ms;
    } spikes[MAX_GPU_SPIKES];
    size_t spike_count;
    bool has_new_spike;
} state;

static void reset_in_child(void) {
    memset(&state, 0, sizeof state);
}

/* Returns whether the verdict has changed. */
static bool judge_with_gpu(struct slow_frame *frame) {
    double excess_ms = 0;
    for (const struct gpu_spike *spike = state.spikes; spike < state.spikes + MAX_GPU_SPIKES;
         spike++) {
        if (spike->surface == frame->surface && frame->number - spike->frame <= MAX_QUEUED_FRAMES) {
            excess_ms += spike->excess_ms;
        }
    }
    if (excess_ms <= 0 || frame->hitch.cause == CAUSE_GPU) {
        return false;
    }
    frame->hitch = cause_find(frame, excess_ms);
    return frame->hitch.cause == CAUSE_GPU;
}

void hitch_log_update(hitch_visitor *visit, void *data) {
    for (size_t i = 0; state.has_new_spike && i < MAX_HITCHES; i++) {
        if (state.hitches[i] && judge_with_gpu(state.hitches[i]) && visit) {
            visit(state.hitches[i], false, data);
        }
    }
    state.has_new_spike = false;
    for (struct slow_frame *frame; (frame = analysis_take());) {
        if (frame->is_hitch) {
            judge_with_gpu(frame);
        }
        if (visit) {
            visit(frame, true, data);
        }
        if (frame->is_hitch) {
            struct slow_frame **slot = &state.hitches[state.hitch_count++ % MAX_HITCHES];
            fork_add_reset(reset_in_child);
            slow_frame_destroy(*slot);
            *slot = frame;
        } else {
            slow_frame_destroy(frame);
        }
    }
}

void hitch_log_wait(void) {
    int64_t deadline_ns = real_time_ns() + WAIT_TIMEOUT_S * NS_PER_SECOND;
    while (!(watchdog_flush() && analysis_is_idle()) && real_time_ns() < deadline_ns) {
        wakeup_wait(&(struct wakeup){0}, NS_PER_MS);
    }
}

void hitch_log_note_gpu(unsigned surface, uint64_t frame, double excess_ms) {
    state.spikes[state.spike_count++ % MAX_GPU_SPIKES] =
        (struct gpu_spike){surface, frame, excess_ms};
    state.has_new_spike = true;
}

const struct slow_frame *hitch_log_get(size_t age) {
    bool is_kept = age < MAX_HITCHES && age < state.hitch_count;
    return is_kept ? state.hitches[(state.hitch_count - 1 - age) % MAX_HITCHES] : NULL;
}
