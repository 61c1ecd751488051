/*
 * Keeping the capture's work on each call out of the frame's time. That reads the clock several
 * times a call, so it is done only for a frame that is judged by its time.
 */
#pragma once

#include "base/own_time.h"
#include "gl/guard.h"

/* For every thread. */
void capture_cost_set_measured(bool is_measured);
bool capture_cost_is_measured(void);

struct capture_cost {
    bool is_measured;
    struct own_span span;
};

struct capture_cost capture_cost_begin(void);
void capture_cost_end(struct capture_cost cost);

/* Around the slow path's way to the driver, and again around its way back. They do not nest. */
void capture_cost_begin_way(void);
void capture_cost_end_way(void);

/* Before a read-back. That waits for the app's draws, whose time is not the capture's. */
void capture_cost_before_read(void);

/* As gl_guard_error_of_call. A long wait is the app's own call, run by a threaded driver. */
GLenum capture_cost_read_error(void);
