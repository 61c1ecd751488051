/* Choosing and explaining the hitches that a surface's HUD shows. */
#pragma once

#include "inject/api/surface.h"
#include "profiler/hitch/list.h"

/* `index` counts the surface's frames from 1. */
bool hitches_may_show(uint64_t index, double busy_ms);

/* It lasts until the next call. The names in it arrive a little later than the hitch. */
const struct hitch_list *hitches_list(const struct surface *surface);
