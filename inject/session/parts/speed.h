/* What the session does to the app's clock, within what the `clock` setting allows. */
#pragma once

#include "base/error.h"

/* After each present. `frame_ms` may be UNKNOWN. */
void speed_note_frame(double frame_ms);

bool speed_set(double speed, struct error *error);
void speed_restore(void);

/* Around a freeze. They also stop and start the run clock. */
void speed_stop_clocks(void);
void speed_start_clocks(void);
