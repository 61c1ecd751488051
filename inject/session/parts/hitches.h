/* Choosing and explaining the hitches that a surface's HUD shows. */
#pragma once

#include "inject/api/surface.h"
#include "profiler/hitch/list.h"

/* It lasts until the next call. The names in it arrive a little later than the hitch. */
const struct hitch_list *hitches_list(const struct surface *surface);
