/* All that is known of one frame, on its way from the presenting thread to a verdict. */
#pragma once

#include "base/time_account.h"
#include "profiler/hitch/busy_threads.h"
#include "profiler/hitch/hitch.h"
#include "stacks/remote_unwinder.h"

/* The times that every frame gets. */
struct frame_spending {
    double busy_ms;
    double cpu_ms;                   /* the thread's; may be UNKNOWN */
    double timed_ms[ACTIVITY_COUNT]; /* in the timed calls, the hooked waits and the present */
    double hud_ms;                   /* of the present's */
    double read_bytes;
    double uploaded_bytes;
    double new_shaders;
    double new_programs;
};

/* A stretch of real time. */
struct stretch {
    enum activity activity;
    const char *call;
    int64_t began_ns;
    int64_t ended_ns;
    int64_t ns;      /* without idle time and vhud's own */
    bool is_several; /* short calls, from the start of the first to the end of the last */
};

/* A timed call or wait. A stretch of vhud's own work has no activity, no time and no stack. */
struct traced_call {
    struct stretch stretch;
    size_t depth;
    uintptr_t pcs[UNWINDER_MAX_DEPTH];
};

/* A look at the thread from outside. It owns the copy of the stack. */
struct thread_snapshot {
    struct stretch stretch;
    struct thread_state state;
};

/* What the watchdog has seen of a thread. Each list is oldest first. */
struct observations {
    ARRAY(struct thread_snapshot) snapshots;
    ARRAY(struct stretch) absences; /* from a CPU: preempted, or else some other wait */
    bool has_switches;              /* the absences are complete, and so are the CPU samples */
    bool samples_kernel;
    struct busy_summary others;
};

enum {
    MAX_TRACED_CALLS = 256,
    MAX_CALLS_OF_FRAME = MAX_TRACED_CALLS + 1 + ACCOUNT_OWN_STRETCHES,
};

struct slow_frame {
    struct slow_frame *next;
    uint64_t number;
    unsigned surface;
    uint64_t index;   /* among the surface's frames */
    bool is_hitch;    /* or else an ordinary frame, which only gets its samples */
    bool wants_names; /* the HUD may show it */
    int64_t began_ns;
    int64_t ended_ns;
    double idle_ms;
    struct frame_spending spent;
    struct frame_spending usual;
    ARRAY(struct traced_call) calls;
    struct observations seen;

    /* The results */
    ARRAY(struct stack_sample) samples;
    ARRAY(code_address) addresses; /* of their stacks */
    double activity_ms[ACTIVITY_COUNT];
    double outside_ms[ACTIVITY_COUNT]; /* the share of that outside the timed calls */
    double preempted_in_wait_ms;       /* which the present and the waits for the GPU hold */
    struct hitch hitch;
};

/* What lies outside the timed calls, the hooked waits and the present. */
double frame_spending_outside_ms(const struct frame_spending *spent);

static inline struct stack_samples slow_frame_samples(const struct slow_frame *frame) {
    return (struct stack_samples){frame->samples.items, frame->samples.count};
}

/* Of one that has only its calls so far. NULL without memory. */
struct slow_frame *slow_frame_copy(const struct slow_frame *frame);

/* Frees the observations and the calls, which the samples have replaced. */
void slow_frame_drop_evidence(struct slow_frame *frame);
void slow_frame_destroy(struct slow_frame *frame);

/* Appends a copy, unless memory has run out. */
void observations_add(struct observations *seen, struct stretch stretch,
                      const struct thread_state *state);
void thread_snapshot_finish(struct thread_snapshot *snapshot);
void observations_finish(struct observations *seen);
