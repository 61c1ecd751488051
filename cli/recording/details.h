/* Reading the entries that tell what happened inside a frame. Each function advances `body`. */
#pragma once

#include "cli/recording/recording.h"
#include "profiler/hitch/hitch.h"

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

/* Of one row of a calls entry. */
uint64_t details_read_call_name(struct cursor *body);

/* Both have the module's number in stacks/modules.h, and not the file's. */
uint32_t details_read_module(const struct recording *recording, struct cursor *body);
code_address details_read_address(const struct recording *recording, struct cursor *body);

/* A stack shares its outer frames with the one before it, so it is read over that one. */
struct stack_detail {
    code_address frames[STACK_MAX_DEPTH];
    size_t count;
};

/* Empty if it is invalid. */
struct stack details_read_stack(const struct recording *recording, struct cursor *body,
                                struct stack_detail *previous);

/* `call` gets the number of its call's name. */
struct stack_sample details_read_sample(const struct recording *recording, struct cursor *body,
                                        struct stack_detail *previous, uint64_t *call);

bool details_are_valid(const struct recording *recording, enum entry_type type, struct cursor body);

/* The current entry of that type for the frame at an index, or NULL. */
const struct detail *details_find(const struct recording *recording, size_t frame,
                                  enum entry_type type);

/* Zeroed for a frame that has none. */
struct hitch details_hitch(const struct recording *recording, size_t frame);

/* Holds one frame's samples at a time. A zeroed one is ready for use. */
struct sample_buffer {
    ARRAY(struct stack_sample) samples;
    struct arena stacks;
    bool failed; /* memory has run out, and samples are missing */
};

/* They last until the buffer is used again. */
struct stack_samples details_samples(const struct recording *recording, size_t frame,
                                     struct sample_buffer *buffer);

/* False if it has failed. */
bool sample_buffer_finish(struct sample_buffer *buffer);
