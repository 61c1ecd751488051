/* The app's clocks, timeouts and timers, which a freeze stops. `speed` scales the clocks. */
#pragma once

#include <stdbool.h>

/* Only one thread at a time may call these. */

/* The wall clock stays true unless this is set before the first change. */
void app_clock_include_wall(bool is_included);

/* The calling thread, which is vhud's until it starts the clock again, goes on seeing real time. */
void app_clock_stop(void);
void app_clock_start(void);

/* The freeze loop calls this often. While it is stuck, it may be waiting for a stopped thread. */
void app_clock_note_heartbeat(void);

/*
 * At speed 0, an app that waits for its clock would never present again, and so never take a key.
 * The clock therefore advances once no frame has come for several times `frame_ms`, until one does.
 */
void app_clock_set_speed(double speed, double frame_ms);
double app_clock_speed(void);
void app_clock_note_frame(void);

/* Whether the last frame needed the clock to advance. */
bool app_clock_had_to_advance(void);
