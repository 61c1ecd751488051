/* Reading the entries that tell what happened inside a frame. Each function advances `body`. */
#pragma once

#include "base/bytes.h"
#include "profiler/recording/format.h"

struct thread_detail {
    uint64_t id;
    uint64_t name;
    double cpu_ms;
    uint64_t left_out;
    double calls; /* of all its contexts */
    double draws;
};

/* The rest of a thread's entry, or of the GPU's, is its scopes. */
struct thread_detail details_read_thread(struct cursor *body);

struct gpu_detail {
    bool is_by_finish;
    uint64_t began_ns;
    uint64_t ns;
    uint64_t left_out;
};

struct gpu_detail details_read_gpu(struct cursor *body);

struct scope_detail {
    uint64_t name;
    uint64_t depth;
    uint64_t offset_ns; /* a thread's: before the frame's end. The GPU's: after its start */
    uint64_t ns;
};

struct scope_detail details_read_scope(struct cursor *body);

bool details_are_valid(enum entry_type type, struct cursor body);
