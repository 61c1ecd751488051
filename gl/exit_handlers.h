/* Keeps vhud's calls from giving Mesa exit handlers that run before the app's (see gl/quirks.h). */
#pragma once

/*
 * From now on the driver registers none during vhud's work. `vendor` is the pointer that
 * glGetString gave, which lies in the driver's library.
 */
void gl_exit_handlers_guard(const char *vendor);
