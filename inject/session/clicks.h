/* What the pointer does on the HUD of the surface that is being presented. */
#pragma once

#include "inject/session/state.h"

/* Follows the pointer, and queues the commands of its clicks. */
void clicks_add(struct session *session);
