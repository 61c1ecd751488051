/* What an API saw a frame do, for the rules of advice, as plain data with static texts. */
#pragma once

#include "stacks/stack.h"

enum finding_id {
    FINDING_SMALL_BATCH,
    FINDING_MERGEABLE,
    FINDING_REDUNDANT_STATE,
    FINDING_BUILD,
    FINDING_CREATION,
    FINDING_STALL,
    FINDING_REWRITE,
    FINDING_MINIFIED,
    FINDING_UNCOMPRESSED,
    FINDING_CLIENT_ARRAYS,
    FINDING_TARGET_UNCLEARED,
    FINDING_TARGET_RESUMED,
    FINDING_LEAK, /* the advisor finds this one itself, from the counts of objects */
    FINDING_COUNT,
};

struct finding {
    uint64_t count;
    /* The rest is of the first. */
    uint64_t draws_before;
    const char *call; /* the function's name; NULL for none */
    const char *noun; /* of the object, such as "texture"; NULL for none */
    uint64_t name;    /* the object's number */
    const struct stack *stack;
    bool is_untraced; /* its stack was not asked for */
};

/* A stack is costly, so the advisor says which it may need. A zeroed one needs every finding's. */
struct stack_needs {
    unsigned untraced_findings; /* a bit for each */
    unsigned sampled_kinds;     /* of objects, to find where the app creates them */
};

struct found_texture {
    char name[96];   /* texture 7 "sky" */
    char format[64]; /* 512×512 RGBA8 */
    uint64_t bytes;
};

enum {
    MAX_OBJECT_KINDS = 16
};

struct findings {
    bool is_collected; /* if not, the rest is unset, and the advisor passes over the frame */
    struct finding items[FINDING_COUNT];
    /* Each is set only where its finding has a count. */
    struct found_texture minified;
    struct found_texture uncompressed;
    /* The objects that the process has. An API lists its kinds in the same order in every frame. */
    size_t object_kind_count;
    struct object_count {
        const char *noun;
        uint64_t count;
        const struct stack *origin; /* of most that were sampled and still exist; or NULL */
    } objects[MAX_OBJECT_KINDS];
};
