#include "profiler/hitch/observer.h"

#include "base/number.h"
#include "profiler/hitch/sleeper.h"

#include <string.h>

enum {
    MAX_SNAPSHOTS = 256,
    MAX_ABSENCES = 8192,
};

void observer_start(struct observer *observer, pid_t thread) {
    *observer = (struct observer){thread};
    /* `vhud doctor` says why it fails. */
    perf_ring_open(&observer->ring, thread, &(struct error){0});
    observer->incomplete_until_ns = real_time_ns();
}

void observer_finish(struct observer *observer) {
    perf_ring_close(&observer->ring);
    observations_finish(&observer->seen);
    busy_threads_finish(&observer->others);
}

/* Every other snapshot goes, and leaves its time to a neighbour of its kind. */
static void thin_out(struct observer *observer) {
    struct thread_snapshot *items = observer->seen.snapshots.items;
    struct thread_snapshot *unpaired[ACTIVITY_COUNT] = {0};
    size_t kept = 0;
    ARRAY_FOR_EACH (snapshot, &observer->seen.snapshots) {
        struct thread_snapshot **partner = &unpaired[snapshot->stretch.activity];
        if (*partner && (*partner)->stretch.ns <= 2 * observer->min_sample_ns + PERF_PERIOD_NS) {
            (*partner)->stretch.ns += snapshot->stretch.ns;
            thread_snapshot_finish(snapshot);
            *partner = NULL;
        } else {
            items[kept] = *snapshot;
            *partner = &items[kept++];
        }
    }
    observer->seen.snapshots.count = kept;
    observer->min_sample_ns =
        MIN_OF(2 * MAX_OF(observer->min_sample_ns, PERF_PERIOD_NS), NS_PER_SECOND);
}

static void add_snapshot(struct observer *observer, struct stretch stretch,
                         const struct thread_state *state) {
    if (observer->seen.snapshots.count >= MAX_SNAPSHOTS) {
        thin_out(observer);
    }
    if (observer->seen.snapshots.count < MAX_SNAPSHOTS) {
        observations_add(&observer->seen, stretch, state);
    }
}

static void add_sample(struct observer *observer, const struct perf_record *record) {
    observer->skipped_ns += PERF_PERIOD_NS;
    if (observer->skipped_ns >= observer->min_sample_ns) {
        enum activity activity = record->kind == PERF_SAMPLED ? ACTIVITY_CODE : ACTIVITY_KERNEL;
        add_snapshot(
            observer,
            (struct stretch){activity, "", record->at_ns, record->at_ns, observer->skipped_ns},
            &record->state);
        observer->skipped_ns = 0;
    }
}

static void end_absence(struct observer *observer, int64_t at_ns) {
    struct stretch absence = observer->absence;
    observer->absence.began_ns = 0;
    if (!absence.began_ns) {
        return;
    }
    struct stretch *slot =
        observer->seen.absences.count < MAX_ABSENCES ? ARRAY_PUSH(&observer->seen.absences) : NULL;
    if (slot) {
        *slot = (struct stretch){absence.activity, "", absence.began_ns, at_ns,
                                 at_ns - absence.began_ns};
    } else {
        observer->incomplete_until_ns = at_ns;
    }
}

static void take_record(const struct perf_record *record, void *data) {
    struct observer *observer = data;
    switch (record->kind) {
    case PERF_SAMPLED:
    case PERF_SAMPLED_IN_KERNEL:
        add_sample(observer, record);
        break;
    case PERF_SLEPT:
    case PERF_PREEMPTED:
        observer->absence.activity =
            record->kind == PERF_SLEPT ? ACTIVITY_OTHER_WAIT : ACTIVITY_PREEMPTED;
        observer->absence.began_ns = record->at_ns;
        break;
    case PERF_RESUMED:
        end_absence(observer, record->at_ns);
        break;
    case PERF_LOST:
        observer->absence.began_ns = 0;
        observer->incomplete_until_ns = record->at_ns;
        break;
    }
}

static void forget_before(struct observer *observer, int64_t from_ns) {
    struct observations *seen = &observer->seen;
    size_t kept = 0;
    ARRAY_FOR_EACH (snapshot, &seen->snapshots) {
        if (snapshot->stretch.ended_ns >= from_ns) {
            seen->snapshots.items[kept++] = *snapshot;
        } else {
            thread_snapshot_finish(snapshot);
        }
    }
    seen->snapshots.count = kept;
    observer->min_sample_ns = kept < MAX_SNAPSHOTS / 4 ? 0 : observer->min_sample_ns;
    kept = 0;
    ARRAY_FOR_EACH (absence, &seen->absences) {
        seen->absences.items[kept] = *absence;
        kept += absence->ended_ns >= from_ns;
    }
    seen->absences.count = kept;
    /* The thread ran when a frame began, so no absence spans that time. */
    if (observer->absence.began_ns < from_ns) {
        observer->absence.began_ns = 0;
    }
    if (observer->others.first_look_ns && observer->others.first_look_ns < from_ns) {
        busy_threads_finish(&observer->others);
    }
}

void observer_keep_from(struct observer *observer, int64_t from_ns) {
    forget_before(observer, from_ns);
    if (perf_ring_skip(&observer->ring, from_ns)) {
        perf_ring_read(&observer->ring, from_ns, take_record, observer);
    }
}

/* Repeated looks at one sleep become one snapshot. */
static void add_sleep(struct observer *observer, const struct sleeper *sleeper,
                      struct stretch stretch) {
    struct observations *seen = &observer->seen;
    struct thread_snapshot *last =
        seen->snapshots.count ? &seen->snapshots.items[seen->snapshots.count - 1] : NULL;
    const size_t max_compared = 1024;
    if (last && last->stretch.ended_ns == observer->looked_ns &&
        last->state.pc == sleeper->state.pc && last->state.sp == sleeper->state.sp &&
        last->state.stack_size == sleeper->state.stack_size &&
        memcmp(last->state.stack, sleeper->stack, MIN_OF(last->state.stack_size, max_compared)) ==
            0) {
        last->stretch.ended_ns = stretch.ended_ns;
        last->stretch.ns += stretch.ns;
    } else {
        add_snapshot(observer, stretch, &sleeper->state);
    }
}

void observer_look(struct observer *observer, int64_t due_ns, bool is_in_timed_wait) {
    static struct sleeper sleeper;
    int64_t now_ns = real_time_ns();
    int64_t ns = MAX_OF(now_ns - MAX_OF(observer->looked_ns, due_ns), PERF_PERIOD_NS);
    bool is_asleep = !is_in_timed_wait && sleeper_read(observer->thread, &sleeper);
    if (is_asleep) {
        add_sleep(observer, &sleeper,
                  (struct stretch){sleeper.activity, sleeper.call, now_ns, now_ns, ns});
    }
    if (is_asleep || is_in_timed_wait) {
        busy_threads_look(&observer->others, observer->thread);
    }
    observer->looked_ns = now_ns;
}

static bool lies_in(const struct stretch *stretch, const struct slow_frame *frame) {
    return stretch->began_ns >= frame->began_ns && stretch->began_ns < frame->ended_ns;
}

void observer_report(struct observer *observer, struct slow_frame *frame) {
    perf_ring_read(&observer->ring, 0, take_record, observer);
    struct observations *seen = &frame->seen;
    seen->has_switches = observer->ring.page && observer->incomplete_until_ns <= frame->began_ns;
    seen->samples_kernel = observer->ring.samples_kernel;
    ARRAY_FOR_EACH (snapshot, &observer->seen.snapshots) {
        if (lies_in(&snapshot->stretch, frame)) {
            observations_add(seen, snapshot->stretch, &snapshot->state);
        }
    }
    ARRAY_FOR_EACH (absence, &observer->seen.absences) {
        struct stretch *slot = lies_in(absence, frame) ? ARRAY_PUSH(&seen->absences) : NULL;
        if (slot) {
            *slot = *absence;
        }
    }
    int64_t looked_ns = observer->others.first_look_ns;
    if (looked_ns >= frame->began_ns && looked_ns < frame->ended_ns) {
        seen->others = observer->others.summary;
    }
}
