#include "cli/recording/details.h"

#include "base/number.h"
#include "base/real_time.h"

#include <string.h>

enum {
    MAX_FRAME_SAMPLES = 1 << 16
};

/* Over a day and a half, and no frame's samples can overflow their sum. */
static const uint64_t max_ns = (UINT64_C(1) << 47) - 1;

struct thread_detail details_read_thread(struct cursor *body) {
    struct thread_detail thread = {0};
    thread.id = cursor_number(body);
    thread.name = cursor_number(body);
    uint64_t cpu = cursor_number(body);
    thread.cpu_ms = cpu ? (double)(cpu - 1) / NS_PER_MS : UNKNOWN;
    thread.left_out = cursor_number(body);
    for (uint64_t contexts = cursor_number(body); contexts > 0 && !body->failed; contexts--) {
        cursor_number(body);
        thread.calls += (double)cursor_number(body);
        thread.draws += (double)cursor_number(body);
    }
    return thread;
}

struct gpu_detail details_read_gpu(struct cursor *body) {
    struct gpu_detail gpu;
    gpu.is_by_finish = cursor_number(body) == 1;
    gpu.began_ns = cursor_number(body);
    gpu.ns = cursor_number(body);
    gpu.left_out = cursor_number(body);
    return gpu;
}

struct scope_detail details_read_scope(struct cursor *body) {
    struct scope_detail scope;
    scope.name = cursor_number(body);
    scope.depth = cursor_number(body);
    scope.offset_ns = cursor_number(body);
    scope.ns = cursor_number(body);
    return scope;
}

uint64_t details_read_call_name(struct cursor *body) {
    uint64_t name = cursor_number(body);
    cursor_number(body);
    cursor_number(body);
    return name;
}

static uint64_t read_at_most(struct cursor *body, uint64_t max) {
    uint64_t number = cursor_number(body);
    if (number > max) {
        *body = (struct cursor){body->end, body->end, .failed = true};
        return 0;
    }
    return number;
}

static enum activity read_activity(struct cursor *body) {
    uint64_t activity = cursor_number(body);
    return activity < ACTIVITY_COUNT ? (enum activity)activity : ACTIVITY_UNKNOWN;
}

uint32_t details_read_module(const struct recording *recording, struct cursor *body) {
    size_t module = (size_t)read_at_most(body, recording->modules.count);
    return module ? recording->modules.items[module - 1] : 0;
}

code_address details_read_address(const struct recording *recording, struct cursor *body) {
    uint32_t module = details_read_module(recording, body);
    return code_address_make(module, read_at_most(body, code_address_offset(UINT64_MAX)));
}

struct stack details_read_stack(const struct recording *recording, struct cursor *body,
                                struct stack_detail *previous) {
    size_t shared = (size_t)read_at_most(body, previous->count);
    size_t added = (size_t)read_at_most(body, STACK_MAX_DEPTH - shared);
    /* The frames lie at the array's end, so the shared ones stay where they are. */
    code_address *frames = previous->frames + STACK_MAX_DEPTH - shared - added;
    for (size_t i = 0; i < added; i++) {
        frames[i] = details_read_address(recording, body);
    }
    previous->count = body->failed ? 0 : shared + added;
    return (struct stack){frames, previous->count};
}

struct stack_sample details_read_sample(const struct recording *recording, struct cursor *body,
                                        struct stack_detail *previous, uint64_t *call) {
    struct stack_sample sample;
    sample.activity = read_activity(body);
    *call = cursor_number(body);
    sample.call = recording_name(recording, *call);
    sample.offset_ns = (int64_t)read_at_most(body, max_ns);
    sample.ns = (int64_t)read_at_most(body, max_ns);
    sample.stack = details_read_stack(recording, body, previous);
    return sample;
}

static struct hitch read_hitch(struct cursor *body) {
    struct hitch hitch = {0};
    uint64_t cause = cursor_number(body);
    hitch.cause = cause < CAUSE_COUNT ? (enum hitch_cause)cause : CAUSE_UNKNOWN;
    hitch.activity = read_activity(body);
    hitch.ms = (double)read_at_most(body, max_ns) / NS_PER_MS;
    hitch.is_estimate = cursor_number(body) != 0;
    struct cursor text = cursor_text(body);
    /* The text of a later vhud's cause makes no sense without that cause's time before it. */
    if (cause < CAUSE_COUNT) {
        memcpy(hitch.text, text.at, MIN_OF(cursor_left(&text), sizeof hitch.text - 1));
    }
    return hitch;
}

static bool samples_are_valid(const struct recording *recording, struct cursor body) {
    struct stack_detail previous = {0};
    for (size_t count = 0; cursor_left(&body) && count < MAX_FRAME_SAMPLES; count++) {
        details_read_sample(recording, &body, &previous, &(uint64_t){0});
    }
    return !body.failed && !cursor_left(&body);
}

bool details_are_valid(const struct recording *recording, enum entry_type type,
                       struct cursor body) {
    if (type == ENTRY_SAMPLES) {
        return samples_are_valid(recording, body);
    }
    if (type == ENTRY_SAMPLES_LEFT_OUT) {
        return true;
    }
    if (type == ENTRY_HITCH) {
        read_hitch(&body);
        return !body.failed;
    }
    if (type == ENTRY_THREAD) {
        details_read_thread(&body);
    } else if (type == ENTRY_GPU) {
        details_read_gpu(&body);
    }
    size_t numbers = 0;
    for (; cursor_left(&body); numbers++) {
        cursor_number(&body);
    }
    return !body.failed && numbers % (type == ENTRY_CALLS ? 3 : 4) == 0;
}

const struct detail *details_find(const struct recording *recording, size_t frame,
                                  enum entry_type type) {
    for (size_t at = recording->frames.items[frame].last_detail; at;) {
        const struct detail *detail = &recording->details.items[at - 1];
        if (detail->type == type) {
            return detail;
        }
        at = detail->previous;
    }
    return NULL;
}

struct hitch details_hitch(const struct recording *recording, size_t frame) {
    const struct detail *detail = details_find(recording, frame, ENTRY_HITCH);
    struct cursor body = detail ? detail->body : (struct cursor){0};
    return detail ? read_hitch(&body) : (struct hitch){0};
}

struct stack_samples details_samples(const struct recording *recording, size_t frame,
                                     struct sample_buffer *buffer) {
    const struct detail *detail = details_find(recording, frame, ENTRY_SAMPLES);
    struct cursor body = detail ? detail->body : (struct cursor){0};
    struct stack_detail previous = {0};
    buffer->samples.count = 0;
    arena_finish(&buffer->stacks);
    while (detail && cursor_left(&body) && !buffer->failed) {
        struct stack_sample sample =
            details_read_sample(recording, &body, &previous, &(uint64_t){0});
        struct stack *stack = &sample.stack;
        stack->frames =
            arena_copy(&buffer->stacks, stack->frames, stack->count * sizeof *stack->frames);
        struct stack_sample *slot = stack->frames ? ARRAY_PUSH(&buffer->samples) : NULL;
        if (slot) {
            *slot = sample;
        }
        buffer->failed = !slot;
    }
    return (struct stack_samples){buffer->samples.items, buffer->samples.count};
}

bool sample_buffer_finish(struct sample_buffer *buffer) {
    ARRAY_FINISH(&buffer->samples);
    arena_finish(&buffer->stacks);
    return !buffer->failed;
}
