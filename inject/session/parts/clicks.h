/* What the pointer does on a surface's HUD. */
#pragma once

#include "inject/api/surface.h"

/* Follows the pointer, and queues the commands of its clicks, its wheel and any finger. */
void clicks_queue_commands(struct surface *surface);

/* Each queues the command of what lies at that place. */
void clicks_press(const struct overlay *overlay, struct hud_pointer at, bool is_drag);
void clicks_turn_wheel(const struct overlay *overlay, struct hud_pointer at, bool is_down);

/* The pixel of the frozen picture that is under the pointer, if any is. */
bool clicks_find_pixel(const struct overlay *overlay, struct hud_pointer at, int *pixel);
