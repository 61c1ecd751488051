/* Gathering what one presenting thread does outside the timed calls. It runs on the watchdog. */
#pragma once

#include "profiler/hitch/perf_ring.h"
#include "profiler/hitch/slow_frame.h"

struct observer {
    pid_t thread;
    struct perf_ring ring;
    struct observations seen;
    struct stretch absence; /* the one under way, if it has begun */
    int64_t incomplete_until_ns;
    int64_t min_sample_ns; /* rises as a long frame's samples are thinned out */
    int64_t skipped_ns;
    int64_t looked_ns;
    struct busy_threads others;
};

void observer_start(struct observer *observer, pid_t thread);
void observer_finish(struct observer *observer);

/* Forgets all before that time, and makes room in the kernel's ring. */
void observer_keep_from(struct observer *observer, int64_t from_ns);

/* While a frame has been overdue since `due_ns`. In a timed wait, only other threads are of
 * interest. */
void observer_look(struct observer *observer, int64_t due_ns, bool is_in_timed_wait);

/* Copies what belongs to a frame that has ended. */
void observer_report(struct observer *observer, struct slow_frame *frame);
