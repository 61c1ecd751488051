/* What the pointer does on a surface's HUD. */
#pragma once

#include "inject/api/surface.h"

/* Follows the pointer, and queues the commands of its clicks and its wheel. */
void clicks_queue_commands(struct surface *surface);

/* The pixel of the frozen picture that is under the pointer, if any is. */
bool clicks_find_pixel(const struct overlay *overlay, struct hud_pointer at, int *pixel);
