/* What the control thread does for a viewer that receives a recording's entries. */
#pragma once

#include "base/text.h"

/* A zeroed one is off. */
struct streaming {
    bool is_on;
    int slot;
};

/* Adds the first entry to `out`. False if the app has too many streams. */
bool streaming_begin(struct streaming *streaming, struct text *out);
void streaming_end(struct streaming *streaming);

/* Fills `out`, which must be empty. False once the viewer has fallen too far behind. */
bool streaming_refill(const struct streaming *streaming, struct text *out);
