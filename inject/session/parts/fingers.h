/* What a finger does on a surface's HUD: it taps, drags and holds. */
#pragma once

#include "hud/hud.h"
#include "inject/api/surface.h"

/* Whether the action goes on from a touch of this surface, which the finger may since have left. */
bool fingers_continue(const struct surface *surface, enum pointer_action action);

/* For one of the POINTER_TOUCH actions. */
void fingers_handle(const struct surface *surface, enum pointer_action action,
                    struct hud_pointer at);

/* Queues the command of a stepping button that is being held, when that is due. */
void fingers_repeat(const struct surface *surface);
