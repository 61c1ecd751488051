/*
 * The packed sources of the program binaries that the app has fetched, in this launch or an earlier
 * one. What the disk does not take is kept in memory. Safe on any thread, once the session has
 * started. Under a seccomp filter it holds nothing.
 */
#pragma once

#include "base/digest.h"
#include "base/text.h"

void source_cache_put(struct digest binary, const struct text *packed);

/* `packed` stays empty if the binary is unknown. */
bool source_cache_get(struct digest binary, struct text *packed);
