/* The functions of the X libraries that the app has loaded. vhud loads none of them for this. */
#pragma once

/* From the system's library that defines `name`, or NULL unless the app has loaded that. */
void *x11_look_up(const char *name);
