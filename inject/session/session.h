/* What an API's hooks, and vhud's others, tell the session. Every function is safe on any thread.
 */
#pragma once

#include "inject/api/api.h"
#include "inject/launch/options.h"

/* When the app is first able to draw. Frame 1 begins here, and later calls do nothing. */
void session_start(const struct api_ops *api);

/* What ends a frame: a swap, until the session has started. */
enum frame_end session_frame_end(void);

/* NULL until the session has started. They do not change after that. */
const struct settings *session_settings(void);

/* A library below vhud may present again from inside a present. That is no frame of the app's. */
bool session_is_presenting(void);

/*
 * Stands for the app's present, and returns the result of the driver's.
 * A freeze happens inside it, and so does the exit of `quit`.
 */
bool session_present(struct surface *surface, bool (*driver_present)(void *data), void *data);

/*
 * Ends a frame without a present, as --frame-end says. The HUD is drawn only on a surface that
 * `is_shown` without one.
 */
void session_end_frame(struct surface *surface, bool is_shown);

/* Frees what the session keeps for a surface that no thread can present any more. */
void session_forget_surface(struct surface *surface);

/* Runs what has been posted, as far as that needs no frame. What is left waits for one. */
void session_run_requests(void);

/* Returns once no other thread is in the midst of vhud's work on a frame, or frozen. */
void session_wait_for_others(void);

/* For good: finishes the outputs, ends vhud's threads, and lets every later frame pass unseen. */
void session_step_back(void);
