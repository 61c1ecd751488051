/* The shell's wildcards, in which * also matches a slash. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool patterns_match_any(const char *text, const char *const *patterns, size_t count);
