/* What the pointer does on the HUD of the surface that is being presented. */
#pragma once

#include "inject/session/state.h"

/* Follows the pointer, and queues the commands of its clicks. */
void clicks_add(struct session *session);

/* The pixel of the frozen picture that is under the pointer, if any is. */
bool clicks_find_pixel(const struct session *session, struct hud_pointer at, int *pixel);
