/* What a frame was seen to do that a rule of advice may speak of. */
#pragma once

#include "gl/driver.h"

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
    FINDING_LEAK,
    FINDING_COUNT,
};

struct finding {
    uint64_t count;
    /* Of the first */
    uint64_t draws_before;
    enum gl_id call;
    const char *noun; /* of the object; NULL for none */
    GLuint name;
};
