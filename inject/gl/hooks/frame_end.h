/* The calls that --frame-end can make the end of a frame. */
#pragma once

#include "gl/driver.h"

/* NULL for any other command. */
gl_function frame_end_function(enum gl_id id);
