#include "profiler/hitch/analysis.h"

#include "base/fork.h"
#include "base/real_time.h"
#include "base/thread.h"
#include "base/wakeup.h"
#include "profiler/hitch/attribution.h"
#include "profiler/hitch/cause.h"

#include <stdlib.h>

enum {
    MAX_UNFINISHED_HITCHES = 64,
    MAX_UNFINISHED_OTHERS = 8,
    MAX_QUEUED_SNAPSHOTS = 2048, /* 16 MiB of copied stacks */
    POLL_MS = 250,
    IDLE_POLLS = 20, /* after which the thread and its process end */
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
    bool is_running;
    bool has_thread; /* that is yet to be joined */
    pthread_t thread;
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

struct slow_frame *analysis_create_frame(bool is_hitch) {
    fork_add_reset(reset_in_child);
    size_t max = is_hitch ? MAX_UNFINISHED_HITCHES : MAX_UNFINISHED_OTHERS;
    struct slow_frame *frame = state.unfinished < max ? calloc(1, sizeof *frame) : NULL;
    if (frame) {
        frame->is_hitch = is_hitch;
        state.unfinished++;
    }
    return frame;
}

static void analyse(struct slow_frame *frame) {
    attribution_make_samples(frame);
    frame->hitch = frame->is_hitch ? cause_find(frame, 0) : frame->hitch;
    slow_frame_drop_evidence(frame);
    pthread_mutex_lock(&state.lock);
    push(&state.finished, frame);
    state.has_finished_frames = true;
    state.unfinished--;
    pthread_mutex_unlock(&state.lock);
}

/* Once it gives NULL with `may_end` set, the next frame starts another thread. */
static struct slow_frame *take_waiting(bool may_end) {
    pthread_mutex_lock(&state.lock);
    struct slow_frame *frame = state.is_stopped ? NULL : pop(&state.waiting);
    state.queued_snapshots -= frame ? frame->seen.snapshots.count : 0;
    state.is_running = frame || !may_end;
    pthread_mutex_unlock(&state.lock);
    return frame;
}

static void *run(void *unused) {
    thread_leave_descriptors();
    for (int polls = 0;;) {
        bool may_end =
            polls >= IDLE_POLLS || state.is_stopped || (polls > 0 && thread_app_has_ended());
        if (may_end) {
            remote_unwinder_close();
        }
        struct slow_frame *frame = take_waiting(may_end);
        if (frame) {
            analyse(frame);
            polls = 0;
        } else if (may_end) {
            return unused;
        } else {
            wakeup_wait(&state.wakeup, POLL_MS * NS_PER_MS);
            polls++;
        }
    }
}

static void join_thread(void) {
    if (state.has_thread) {
        pthread_join(state.thread, NULL);
    }
    state.has_thread = false;
}

void analysis_add(struct slow_frame *frame) {
    pthread_mutex_lock(&state.lock);
    if (!state.is_running && !state.is_stopped) {
        join_thread();
        state.has_thread = thread_start(&state.thread, "hitches", run, NULL);
        state.is_running = state.has_thread;
    }
    if (state.queued_snapshots > MAX_QUEUED_SNAPSHOTS) {
        observations_finish(&frame->seen);
        frame->seen = (struct observations){.others = frame->seen.others};
    }
    if (state.is_running && !state.is_stopped) {
        state.queued_snapshots += frame->seen.snapshots.count;
        push(&state.waiting, frame);
        wakeup_send(&state.wakeup);
    } else {
        slow_frame_destroy(frame);
        state.unfinished--;
    }
    pthread_mutex_unlock(&state.lock);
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
    pthread_mutex_lock(&state.lock);
    state.is_stopped = true;
    pthread_mutex_unlock(&state.lock);
    if (state.has_thread && !fork_skipped_resets()) {
        wakeup_send(&state.wakeup);
        join_thread();
    }
}
