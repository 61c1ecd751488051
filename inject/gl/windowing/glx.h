/* The app's GLX drawables, with the context that vhud draws on each from. */
#pragma once

#include "inject/gl/windowing/glx_driver.h"
#include "inject/gl/windowing/objects.h"

extern const struct windowing glx_windowing;

/* For the drawables that GLX itself makes. `window` is None for a pbuffer or a pixmap. */
void glx_note_drawable(Display *display, GLXDrawable drawable, Window window);

/* Once the app has made a context current, to learn what suits the drawable. */
void glx_note_binding(void);
