/* How the hooks tell the session that a frame has ended. */
#pragma once

#include "inject/gl/surface.h"

/* The driver's swap. `surface` is NULL where vhud has had no part in the present. */
typedef bool gl_swap(const struct gl_surface *surface, const void *arguments);

/* Stands for the app's swap of that surface, which is NULL if vhud cannot draw on it. */
bool gl_present(struct gl_surface *surface, gl_swap *swap, const void *arguments);

/* Ends this thread's frame, for a --frame-end other than the swap. */
void gl_end_frame(void);
