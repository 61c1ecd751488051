#include "base/patterns.h"

#include <fnmatch.h>

bool patterns_match_any(const char *text, const char *const *patterns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(patterns[i], text, 0) == 0) {
            return true;
        }
    }
    return false;
}
