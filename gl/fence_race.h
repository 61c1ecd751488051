/* Keeps llvmpipe from freeing a fence that is still locked (see gl/quirks.h). */
#pragma once

/*
 * From now on the driver waits for a mutex to be unlocked before it destroys it. `vendor` is the
 * pointer that glGetString gave, which lies in the driver's library.
 */
void gl_fence_race_close(const char *vendor);
