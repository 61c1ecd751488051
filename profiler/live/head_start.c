#include "profiler/live/head_start.h"

#include "base/number.h"
#include "base/real_time.h"

enum {
    MIN_PAUSE_MS = 250,
    MAX_PAUSE_MS = 4000,     /* the graphs repeat a figure for 5 s */
    RUN_TIME_PER_COST = 200, /* so that head starts take half a percent */
    THRIFTY_PAUSES = 4,
    UNNOTICED_MS = 8,
    MAX_HEAD_START_MS = 100,
};

bool head_start_is_due(const struct head_start *head_start, int64_t now_ns) {
    return now_ns >= head_start->due_ns;
}

/* A frame with time to spare may be under vsync, where any delay past its end costs a refresh. */
double head_start_ms(const struct head_start *head_start, double frame_ms) {
    const double margin = 1.25;
    const double cpu_bound_share = 0.8;
    const double unnoticed_delay = 1.5;
    bool is_cpu_bound = head_start->issue_ms >= cpu_bound_share * frame_ms;
    double max_end_ms = MAX_OF(is_cpu_bound ? unnoticed_delay * frame_ms : frame_ms, UNNOTICED_MS);
    double busy_ms = MAX_OF(head_start->busy_ms, head_start->least_busy_ms);
    double max_ms = MIN_OF(max_end_ms - busy_ms, MAX_HEAD_START_MS);
    if (margin * head_start->issue_ms > max_ms) {
        return 0;
    }
    return MIN_OF((margin + head_start->extra) * head_start->issue_ms, max_ms);
}

double head_start_filler_ms(const struct head_start *head_start, double calibrated_ms) {
    const double max_slowing = 8;
    return CLAMP(head_start->filler_draw_ms, calibrated_ms, max_slowing * calibrated_ms);
}

static void pause_for(struct head_start *head_start, struct issued_frame frame, double ms,
                      int64_t now_ns) {
    double pause_ms =
        (frame.is_thrifty ? THRIFTY_PAUSES : 1) * CLAMP(ms, MIN_PAUSE_MS, MAX_PAUSE_MS);
    int64_t due_ns = now_ns + (int64_t)(pause_ms * NS_PER_MS);
    head_start->due_ns = MAX_OF(head_start->due_ns, due_ns);
}

void head_start_note_frame(struct head_start *head_start, struct issued_frame frame,
                           int64_t now_ns) {
    const double max_extra = 2;
    bool is_first = head_start->issue_ms == 0;
    if (frame.head_start_ms > 0) {
        head_start->extra =
            frame.was_ahead ? 0.9 * head_start->extra : MIN_OF(head_start->extra + 0.5, max_extra);
    }
    /* Behind filler draws that ran out, the app may have waited for them. */
    if (frame.head_start_ms == 0 || frame.was_ahead) {
        /* It changes at most twofold, so that one hitch does not make the head starts long. */
        head_start->issue_ms = frame.issue_ms < head_start->issue_ms || is_first
                                   ? MAX_OF(frame.issue_ms, head_start->issue_ms / 2)
                                   : MIN_OF(frame.issue_ms, 2 * head_start->issue_ms);
    }
    /* The filler draws load the GPU while it would be idle, so only a part of them counts. */
    if (frame.was_checked && !is_first && !frame.is_sampled) {
        pause_for(head_start, frame, RUN_TIME_PER_COST * (frame.own_ms + frame.head_start_ms / 2),
                  now_ns);
    }
}

/* The GPU can have waited for the CPU only while the frame was being issued. */
bool head_start_note_time(struct head_start *head_start, struct issued_frame frame, double gpu_ms,
                          int64_t now_ns) {
    const double negligible_share = 0.05;
    bool is_busy_time = frame.was_ahead || frame.issue_ms <= negligible_share * gpu_ms;
    head_start->busy_ms = is_busy_time ? gpu_ms : MIN_OF(head_start->busy_ms, gpu_ms);
    head_start->least_busy_ms = gpu_ms - frame.issue_ms;
    if (is_busy_time && !frame.is_sampled) {
        pause_for(head_start, frame, 0, now_ns);
    }
    return is_busy_time;
}
