/* Why a frame was slow, as plain data that the HUD and the tools share. */
#pragma once

#include "stacks/call_stack.h"

/* What the presenting thread did. Recordings store these numbers, which never change. */
enum activity {
    ACTIVITY_UNKNOWN = 0,
    /* In calls that are always timed */
    ACTIVITY_COMPILE = 1,
    ACTIVITY_UPLOAD = 2,
    ACTIVITY_READBACK = 3,
    ACTIVITY_GPU_WAIT = 4,
    ACTIVITY_PRESENT = 5,
    /* On a CPU */
    ACTIVITY_CODE = 6,
    ACTIVITY_DRIVER = 7, /* in any other call */
    ACTIVITY_KERNEL = 8,
    /* Off it */
    ACTIVITY_SLEEP = 9,
    ACTIVITY_THREAD_WAIT = 10, /* for a lock, a condition or a thread's end */
    ACTIVITY_FILE = 11,
    ACTIVITY_OTHER_WAIT = 12,
    ACTIVITY_PREEMPTED = 13,
    ACTIVITY_COUNT,
};

/* Likewise. */
enum hitch_cause {
    CAUSE_UNKNOWN = 0,
    CAUSE_SHADER = 1,
    CAUSE_UPLOAD = 2,
    CAUSE_READBACK = 3,
    CAUSE_CPU = 4,
    CAUSE_BLOCKED = 5,
    CAUSE_GPU = 6,
    CAUSE_PRESENT = 7,
    CAUSE_COUNT,
};

/* One word each for files, and for an activity also a few for people, as in "compiling shaders". */
extern const char *const hitch_cause_names[CAUSE_COUNT];
extern const char *const activity_names[ACTIVITY_COUNT];
extern const char *const activity_labels[ACTIVITY_COUNT];

/* A stretch of a frame, and a stack that stands for it. Those of one frame do not overlap. */
struct stack_sample {
    enum activity activity;
    const char *call;  /* the API's function; "" outside the timed calls */
    int64_t offset_ns; /* from its start to the frame's end */
    int64_t ns;
    struct stack stack; /* may be empty */
};

struct stack_samples {
    const struct stack_sample *items; /* oldest first */
    size_t count;
};

enum {
    HITCH_TEXT_SIZE = 160,
    HITCH_SENTENCE_SIZE = HITCH_TEXT_SIZE + 2 * CALL_SITE_SIZE + 64,
};

/* A zeroed one has no known cause. */
struct hitch {
    enum hitch_cause cause;
    enum activity activity; /* of the samples that say where it was; unknown if none do */
    double ms;              /* that the cause took */
    bool is_estimate;
    char text[HITCH_TEXT_SIZE]; /* follows that time, as in "compiling 3 shaders" */
};

struct hitch_explanation {
    /* "94 ms: 81 ms compiling 3 shaders, in load_material (materials.c:88)" */
    char sentence[HITCH_SENTENCE_SIZE];
    struct call_stack stack; /* empty unless one function holds most of the cause's time */
};

/* Whether the sample is one of those that say where the cause was. */
bool hitch_is_located_by(const struct hitch *hitch, const struct stack_sample *sample);

/* Requests the names that hitch_explain needs. See symbols_wait. */
void hitch_request_symbols(const struct hitch *hitch, struct stack_samples samples);

/* With the names that have arrived. `busy_ms` is the frame's. */
void hitch_explain(const struct hitch *hitch, struct stack_samples samples, double busy_ms,
                   struct hitch_explanation *explanation);
