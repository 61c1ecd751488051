/* One thread's CPU samples and context switches, from the kernel's perf events. */
#pragma once

#include "base/error.h"
#include "base/real_time.h"
#include "stacks/remote_unwinder.h"

#include <sys/types.h>

enum {
    PERF_PERIOD_NS = 3 * NS_PER_MS, /* in a virtual machine, a sample can take 10 µs */
    PERF_STACK_BYTES = 8 << 10,
};

/* A zeroed one is closed. */
struct perf_ring {
    struct perf_event_mmap_page *page;
    size_t size; /* of the data that follow it */
    int64_t opened_ns;
    bool samples_kernel; /* time in system calls is sampled too, at the stack that made them */
};

/* It keeps no descriptor, and a forked child does not inherit it. An error names the remedy. */
bool perf_ring_open(struct perf_ring *ring, pid_t thread, struct error *error);
void perf_ring_close(struct perf_ring *ring);

enum perf_record_kind {
    PERF_SAMPLED,
    PERF_SAMPLED_IN_KERNEL,
    PERF_SLEPT,
    PERF_PREEMPTED,
    PERF_RESUMED,
    PERF_LOST, /* some records before this one */
};

struct perf_record {
    enum perf_record_kind kind;
    int64_t at_ns;
    struct thread_state state; /* of a sample */
};

/* Visits the records from `from_ns` on, and frees them all. For one thread only. */
void perf_ring_read(struct perf_ring *ring, int64_t from_ns,
                    void (*visit)(const struct perf_record *record, void *data), void *data);

/* Frees the records before that time. Returns whether the rest take up much of the ring. */
bool perf_ring_skip(struct perf_ring *ring, int64_t until_ns);
