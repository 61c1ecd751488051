/* When the app's pixels are tracked to find the draws that last, and what is known of the window.
 */
#pragma once

#include "profiler/gl/pixel_flow/pixel_flow.h"

/* Between frames, once the experiments for the next are set. */
void sparing_set_tracking(bool is_on);

/* Of this thread's surface. Valid until the next call. */
const struct pixel_flow_window *sparing_window(void);
