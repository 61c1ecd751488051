#include "profiler/hitch/analysis.h"

#include "base/fork.h"
#include "base/real_time.h"
#include "base/wakeup.h"
#include "profiler/hitch/attribution.h"
#include "profiler/hitch/cause.h"

#include <pthread.h>

enum {
    MAX_UNFINISHED_HITCHES = 64,
    MAX_UNFINISHED_OTHERS = 8,
    MAX_QUEUED_SNAPSHOTS = 2048, /* 16 MiB of copied stacks */
    IDLE_S = 5,                  /* after which the unwinder's process ends */
};

struct frame_queue {
    struct slow_frame *oldest;
    struct slow_frame *newest;
};

static struct state {
    pthread_mutex_t lock;
    struct frame_queue waiting;
    struct frame_queue finished;
    size_t queued_snapshots;
    struct wakeup wakeup;
    atomic_bool is_stopped;
    atomic_bool has_finished_frames;
    atomic_size_t unfinished;
} state = {PTHREAD_MUTEX_INITIALIZER};

static void reset_in_child(void) {
    state = (struct state){PTHREAD_MUTEX_INITIALIZER};
}

static void push(struct frame_queue *queue, struct slow_frame *frame) {
    frame->next = NULL;
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = frame;
    queue->newest = frame;
}

static struct slow_frame *pop(struct frame_queue *queue) {
    struct slow_frame *frame = queue->oldest;
    queue->oldest = frame ? frame->next : NULL;
    return frame;
}

static void analyse(struct slow_frame *frame) {
    attribution_make_samples(frame);
    frame->hitch = frame->is_hitch ? cause_find(frame, 0) : frame->hitch;
    if (frame->wants_names) {
        hitch_request_symbols(&frame->hitch, slow_frame_samples(frame));
    }
    slow_frame_drop_evidence(frame);
    pthread_mutex_lock(&state.lock);
    push(&state.finished, frame);
    state.has_finished_frames = true;
    state.unfinished--;
    pthread_mutex_unlock(&state.lock);
}

static struct slow_frame *take_waiting(void) {
    pthread_mutex_lock(&state.lock);
    struct slow_frame *frame = pop(&state.waiting);
    state.queued_snapshots -= frame ? frame->seen.snapshots.count : 0;
    pthread_mutex_unlock(&state.lock);
    return frame;
}

void analysis_run(void) {
    fork_add_reset(reset_in_child);
    for (int64_t worked_ns = 0; !state.is_stopped;) {
        struct slow_frame *frame = take_waiting();
        if (frame) {
            analyse(frame);
            worked_ns = real_time_ns();
            continue;
        }
        if (real_time_ns() - worked_ns >= IDLE_S * NS_PER_SECOND) {
            remote_unwinder_close();
        }
        wakeup_wait(&state.wakeup, IDLE_S * NS_PER_SECOND);
    }
    remote_unwinder_close();
}

void analysis_add(struct slow_frame *frame) {
    if (state.unfinished >= (frame->is_hitch ? MAX_UNFINISHED_HITCHES : MAX_UNFINISHED_OTHERS)) {
        slow_frame_destroy(frame);
        return;
    }
    pthread_mutex_lock(&state.lock);
    if (state.queued_snapshots > MAX_QUEUED_SNAPSHOTS) {
        observations_finish(&frame->seen);
        frame->seen = (struct observations){.others = frame->seen.others};
    }
    state.queued_snapshots += frame->seen.snapshots.count;
    state.unfinished++;
    push(&state.waiting, frame);
    pthread_mutex_unlock(&state.lock);
    wakeup_send(&state.wakeup);
}

struct slow_frame *analysis_take(void) {
    if (!state.has_finished_frames) {
        return NULL;
    }
    pthread_mutex_lock(&state.lock);
    struct slow_frame *frame = pop(&state.finished);
    state.has_finished_frames = state.finished.oldest != NULL;
    pthread_mutex_unlock(&state.lock);
    return frame;
}

bool analysis_is_idle(void) {
    return state.unfinished == 0 || state.is_stopped;
}

void analysis_stop(void) {
    state.is_stopped = true;
    wakeup_send(&state.wakeup);
}
