/*
 * The session's lock: one thread at a time does vhud's work on a frame. That work calls Xlib, so a
 * display's own lock is taken first. See "Threads and locks" in docs/architecture.md.
 */
#pragma once

#include "inject/session/surface.h"

/* `surface` is NULL for work that calls no window system. False, with nothing held, once ended. */
bool turn_take(const struct surface *surface);

/* The same with no surface, and false too if another thread has the turn. */
bool turn_try(void);

void turn_give_back(void);

/* Gives it back for the last time. */
void turn_end(void);
bool turn_has_ended(void);
