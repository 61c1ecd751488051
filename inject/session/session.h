/* What the hooks tell vhud of the app's frames. Safe on any thread. */
#pragma once

#include "inject/launch/options.h"
#include "inject/session/surface.h"

/* When the app first has a context. Frame 1 begins here. */
void session_start(void);

/*
 * Around the real swap. A freeze happens inside the first, whose result is for the second. Both do
 * nothing for NULL. The second returns `succeeded`.
 */
struct surface *session_before_swap(struct surface *surface);
bool session_after_swap(struct surface *surface, bool succeeded);

/* Ends this thread's frame, for a --frame-end other than the swap. */
enum frame_end session_frame_end(void);
void session_end_frame(void);

/* Runs what has been posted, as far as that needs no frame. What is left waits for one. */
void session_run_requests(void);

/* Returns once no other thread is in the midst of vhud's work on a frame, or frozen. */
void session_wait_for_others(void);

/* For good: finishes the outputs, ends vhud's threads, and lets every later frame pass unseen. */
void session_step_back(void);

/* Whether vhud expects to draw on the frame that is under way. */
bool session_may_draw(void);

/* Before another context, or none, is made current. */
void session_leave_context(void);
