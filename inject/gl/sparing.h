/* When profiler/lasting/ follows the app's pixels, and what it is told of the surface. */
#pragma once

#include "profiler/gl/lasting/lasting.h"

struct session;
struct surface;

/* After the commands that start the frame. */
void sparing_begin_frame(const struct session *session);
void sparing_close_frame(struct surface *surface);

/* Of this thread's surface. Valid until the next call. */
const struct lasting_window *sparing_window(void);

/* As the session ends. */
void sparing_stop(void);
