/* The figures that cost too much to read in every frame: memory, and the mean overdraw. */
#pragma once

#include "inject/session/state.h"

/* Once the frame is in the history, and before the HUD is drawn. */
void polling_close_frame(const struct session *session, struct surface *surface);
