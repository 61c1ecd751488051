/* Whatever measures counters by itself, beside the graphics API. */
#pragma once

#include "profiler/sample.h"

/* What the session wants of a frame. A source leaves out what is costly and is not wanted. */
struct counter_request {
    /* Twice a second, and after a command. A source that makes system calls waits for it. */
    bool is_poll_due;
    bool is_recording; /* to a file, and not only to the flight recorder */
    bool wants_process_memory;
    bool wants_device; /* its load or its memory; a recording wants both anyway */
    /* Which device the app renders with */
    const char *renderer;
    bool has_nvml;
};

struct counter_source {
    const char *name;
    /* Optional. Registers its first counters. Called once, as the source is added. */
    void (*start)(void);
    /*
     * Sets its counters with sample_set. Called at every present, by one thread at a time, so it
     * must neither wait nor allocate. A counter that it registers here starts with the next frame.
     */
    void (*sample)(struct sample *sample, const struct counter_request *request);
};

/* From any thread, but not from a source's `start`. Does nothing the second time. */
void counter_source_add(const struct counter_source *source);

/* Has every source sample its counters. */
void counter_sources_sample(struct sample *sample, const struct counter_request *request);
