/* When profiler/gl/pixel_flow/ follows the app's pixels, and what it is told of the surface. */
#pragma once

#include "profiler/gl/pixel_flow/pixel_flow.h"

struct session;
struct surface;

/* After the commands that start the frame. */
void sparing_begin_frame(const struct session *session);
void sparing_close_frame(struct surface *surface);

/* Of this thread's surface. Valid until the next call. */
const struct pixel_flow_window *sparing_window(void);

/* As the session ends. */
void sparing_stop(void);
