/* What each way of counting pixels is asked for. */
#pragma once

#include <stdbool.h>

struct counted_draw {
    double
        *pixels; /* set at once or when the counter finishes, unless the draw cannot be counted */
    bool may_discard;
};
