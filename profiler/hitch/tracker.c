#include "profiler/hitch/tracker.h"

#include "base/id_map.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/symbol.h"
#include "profiler/hitch/log.h"
#include "profiler/hitch/watchdog.h"

enum {
    FRAMES_WITHOUT_USUAL = 3,
    MAX_SURFACES_OF_THREAD = 8,
};

/* Less than a stutter needs, since that is judged by the later frames too. */
static const double min_factor = 1.6;
static const double min_excess_ms = 1.5;

/* A thread's last presents. The frame of each of their surfaces may still need what is seen. */
static THREAD_LOCAL struct {
    unsigned surface;
    int64_t began_ns;
} presents[MAX_SURFACES_OF_THREAD];
static THREAD_LOCAL size_t present_count;

static int64_t note_present(unsigned surface, int64_t now_ns) {
    int64_t earliest_ns = now_ns;
    presents[present_count % COUNT_OF(presents)].surface = surface;
    present_count++;
    for (size_t i = 0; i < MIN_OF(present_count, COUNT_OF(presents)); i++) {
        presents[i].began_ns = presents[i].surface == surface ? now_ns : presents[i].began_ns;
        earliest_ns = MIN_OF(earliest_ns, presents[i].began_ns);
    }
    return earliest_ns;
}

/*
 * The recent frame that a third of the others beat. An app's first frames are often all slow, so
 * they are compared with none.
 */
static const struct tracked_frame *find_usual(const struct hitch_tracker *tracker) {
    static const struct tracked_frame none;
    const struct tracked_frame *end = tracker->recent + MIN_OF(tracker->recent_count, USUAL_FRAMES);
    ptrdiff_t rank = (end - tracker->recent) / 3;
    for (const struct tracked_frame *frame = tracker->recent;
         tracker->recent_count >= FRAMES_WITHOUT_USUAL && frame < end; frame++) {
        ptrdiff_t quicker = 0;
        for (const struct tracked_frame *other = tracker->recent; other < end; other++) {
            quicker += other->spent.busy_ms < frame->spent.busy_ms ||
                       (other->spent.busy_ms == frame->spent.busy_ms && other < frame);
        }
        if (quicker == rank) {
            return frame;
        }
    }
    return &none;
}

/* A wait that vhud forced stays in the frame as far as the app would have waited itself. */
static struct frame_spending read_spending(const struct hitch_tracker *tracker,
                                           const struct ended_frame *ended,
                                           const struct slow_call_totals *totals) {
    struct frame_spending spent = ended->spent;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        spent.timed_ms[activity] = ns_to_ms(totals->ns[activity] - tracker->totals.ns[activity]);
    }
    double forced_ms = ns_to_ms(totals->forced_wait_ns - tracker->totals.forced_wait_ns);
    double disturbed_ms = ns_to_ms(totals->disturbance_ns - tracker->totals.disturbance_ns);
    double taken_out_ms = ns_to_ms(ended->ended_ns - tracker->began_ns) - ended->frame_ms;
    spent.timed_ms[ACTIVITY_GPU_WAIT] +=
        CLAMP(forced_ms + disturbed_ms - taken_out_ms, 0, forced_ms);
    return spent;
}

/* An eighth of them, and fewer where that would be over 25 a second. */
static bool is_picked(uint64_t number, double usual_ms) {
    const uint64_t steps = 1 << 16;
    double chance = MIN_OF(usual_ms / 40, 1.0 / 8);
    return (double)(id_hash(0, &number, sizeof number) >> 20 & (steps - 1)) <
           chance * (double)steps;
}

static void send_if_wanted(const struct hitch_tracker *tracker, const struct ended_frame *ended,
                           const struct frame_spending *spent, const struct tracked_frame *usual) {
    double usual_ms = usual->spent.busy_ms;
    bool is_hitch =
        spent->busy_ms > min_factor * usual_ms && spent->busy_ms - usual_ms >= min_excess_ms;
    bool is_wanted = is_hitch || (ended->may_be_sampled && is_picked(ended->number, usual_ms));
    struct slow_frame *frame = is_wanted ? watchdog_reserve_frame() : NULL;
    if (frame) {
        frame->is_hitch = is_hitch;
        frame->wants_names = is_hitch && ended->may_be_shown;
        frame->number = ended->number;
        frame->surface = ended->surface;
        frame->index = ended->index;
        frame->began_ns = tracker->began_ns;
        frame->ended_ns = ended->ended_ns;
        frame->idle_ms = ended->frame_ms - spent->busy_ms;
        frame->spent = *spent;
        frame->usual = usual->spent;
        slow_calls_copy(frame);
        mappings_scan();
        watchdog_send_frame();
    }
}

void hitch_tracker_add(struct hitch_tracker *tracker, const struct ended_frame *ended) {
    const double max_usual_idle_ms = 20;
    const double slack_ms = 2;
    slow_calls_start();
    slow_calls_count_present();
    struct slow_call_totals totals = slow_calls_read();
    const struct tracked_frame *usual = find_usual(tracker);
    double timeout_ms =
        MIN_OF(usual->frame_ms, usual->spent.busy_ms + max_usual_idle_ms) + slack_ms;
    if (number_known(ended->frame_ms) && tracker->began_ns) {
        struct frame_spending spent = read_spending(tracker, ended, &totals);
        send_if_wanted(tracker, ended, &spent, usual);
        tracker->recent[tracker->recent_count++ % USUAL_FRAMES] =
            (struct tracked_frame){ended->number, ended->frame_ms, spent};
    }
    tracker->totals = totals;
    tracker->began_ns = ended->ended_ns;
    watchdog_begin_frame(ended->ended_ns, (int64_t)(timeout_ms * NS_PER_MS),
                         note_present(ended->surface, ended->ended_ns));
}

/* The GPU's time holds the gaps in which it waited for this. */
static double find_feeding_ms(const struct tracked_frame *frame,
                              const struct tracked_frame *usual) {
    const double *timed_ms = frame->spent.timed_ms;
    bool reads_as_usual = frame->spent.read_bytes <= 2 * usual->spent.read_bytes;
    return frame->frame_ms - timed_ms[ACTIVITY_PRESENT] - timed_ms[ACTIVITY_GPU_WAIT] -
           (reads_as_usual ? timed_ms[ACTIVITY_READBACK] : 0);
}

void hitch_tracker_add_gpu_time(struct hitch_tracker *tracker, unsigned surface, uint64_t frame,
                                double ms) {
    double sorted[USUAL_FRAMES];
    size_t count = MIN_OF(tracker->gpu_count, USUAL_FRAMES);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = tracker->gpu_ms[i];
    }
    tracker->gpu_ms[tracker->gpu_count++ % USUAL_FRAMES] = ms;
    double excess_ms = ms >= min_excess_ms && count > 0 ? ms - number_median(sorted, count) : 0;
    for (size_t i = 0; excess_ms >= min_excess_ms && i < USUAL_FRAMES; i++) {
        if (tracker->recent[i].number == frame) {
            const struct tracked_frame *usual = find_usual(tracker);
            double gap_ms =
                find_feeding_ms(&tracker->recent[i], usual) - find_feeding_ms(usual, usual);
            excess_ms -= MAX_OF(gap_ms, 0);
            hitch_log_note_gpu(surface, frame, MAX_OF(excess_ms, 0));
        }
    }
}
