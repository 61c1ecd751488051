/* Serving an app that presents no frames: its commands, its input and its HUD. */
#pragma once

struct surface;

/* With the lock, in a present: its thread has just run the requests. */
void idle_note_frame(void);

/* On a thread of vhud's, without the lock, now and then. */
void idle_serve_requests(void);

/* Before the app's surface or its display goes. It takes the lock, unless this thread has it. */
void idle_forget_surface(struct surface *surface);

/* Without the lock, before the app's exit handlers take the driver apart: ends the use of that. */
void idle_end_before_exit(void);

/* With the lock, as the session ends: leaves every window to the app. */
void idle_end(void);
