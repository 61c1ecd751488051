/* Whether a recording may pass a gate in CI. */
#pragma once

#include "base/json.h"
#include "cli/recording/recording.h"

/* What a gate may be passed by, though it is not the whole of a plain run. */
enum allowance {
    ALLOW_PARTIAL = 1 << 0,
    ALLOW_ALTERED = 1 << 1,
    ALLOW_STALE = 1 << 2,
    ALLOW_ALL = ALLOW_PARTIAL | ALLOW_ALTERED | ALLOW_STALE,
};

/* `allowed` is a mask of allowances. */
bool trust_check(const struct recording *recording, unsigned allowed, struct error *error);

/* Adds its path, its number of frames and what speaks against it to the open object. */
void trust_write(const struct recording *recording, struct json *json);
