#include "cli/recording/details.h"

#include "base/number.h"
#include "base/real_time.h"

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

bool details_are_valid(enum entry_type type, struct cursor body) {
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
