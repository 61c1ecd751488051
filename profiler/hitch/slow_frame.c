#include "profiler/hitch/slow_frame.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

double frame_spending_outside_ms(const struct frame_spending *spent) {
    double ms = spent->busy_ms;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        ms -= spent->timed_ms[activity];
    }
    return MAX_OF(ms, 0);
}

void observations_add(struct observations *seen, struct stretch stretch,
                      const struct thread_state *state) {
    void *stack = malloc(state->stack_size + 1);
    struct thread_snapshot *snapshot = stack ? ARRAY_PUSH(&seen->snapshots) : NULL;
    if (!snapshot) {
        free(stack);
        return;
    }
    *snapshot = (struct thread_snapshot){stretch, *state};
    snapshot->state.stack = memcpy(stack, state->stack, state->stack_size);
}

void thread_snapshot_finish(struct thread_snapshot *snapshot) {
    free((void *)snapshot->state.stack);
}

void observations_finish(struct observations *seen) {
    ARRAY_FOR_EACH (snapshot, &seen->snapshots) {
        thread_snapshot_finish(snapshot);
    }
    ARRAY_FINISH(&seen->snapshots);
    ARRAY_FINISH(&seen->absences);
}

struct slow_frame *slow_frame_copy(const struct slow_frame *frame) {
    size_t size = frame->calls.count * sizeof *frame->calls.items;
    struct slow_frame *copy = malloc(sizeof *copy);
    struct traced_call *calls = malloc(size + 1);
    if (!copy || !calls) {
        free(copy);
        free(calls);
        return NULL;
    }
    *copy = *frame;
    copy->calls.items = memcpy(calls, frame->calls.items, size);
    copy->calls.capacity = copy->calls.count;
    return copy;
}

void slow_frame_drop_evidence(struct slow_frame *frame) {
    observations_finish(&frame->seen);
    ARRAY_FINISH(&frame->calls);
}

void slow_frame_destroy(struct slow_frame *frame) {
    if (frame) {
        slow_frame_drop_evidence(frame);
        ARRAY_FINISH(&frame->samples);
        ARRAY_FINISH(&frame->addresses);
        free(frame);
    }
}
