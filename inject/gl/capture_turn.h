/*
 * While a frame is captured, threads make their GL calls one at a time, so that the order of the
 * capture is the order in which they ran. A busy thread keeps its turn for a few milliseconds,
 * since each change of thread costs every replay a change of context.
 *
 * It is no mutex, because the driver may run a callback that waits for a lock of the app's.
 */
#pragma once

#include <stdbool.h>

/* False if another thread has not given it up after some seconds, or at once without `waits`. */
bool capture_turn_take(bool waits);

/* With `reserves`, the others hold back for up to a second more. Turns nest. */
void capture_turn_give(bool reserves);

bool capture_turn_is_mine(void);
