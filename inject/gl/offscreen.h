/* Frames that end, by --frame-end, in a framebuffer object and on no surface. */
#pragma once

#include "inject/session/state.h"

bool offscreen_holds_frame(const struct session *session);

/* Reads the first colour attachment of the framebuffer that is bound. */
bool offscreen_read(struct image *image, struct error *error);
