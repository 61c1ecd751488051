/*
 * The app's XLockDisplay. vhud's calls to Xlib and the driver wait for it, so a thread that must
 * wait for vhud suspends its hold first: it unlocks the display, which only vhud may then use.
 *
 * vhud cannot take that lock ahead of its own instead. A holder that calls xcb directly, as drivers
 * do, deadlocks with any other thread that does so too.
 */
#pragma once

#include <stdbool.h>

struct _XDisplay;

/* With the functions of the Xlib that the display belongs to. */
struct display_lock {
    struct _XDisplay *display;
    void (*lock)(struct _XDisplay *display);
    void (*unlock)(struct _XDisplay *display);
};

void display_lock_take(struct display_lock wanted);
void display_lock_release(struct display_lock held);

bool display_lock_is_used(void);

/* The display is being closed, perhaps while this thread holds it. */
void display_lock_forget(const struct _XDisplay *display);

/*
 * Around a wait, and around vhud's requests to the X server, which may wait for a thread that is in
 * XCB. They do nothing on a thread that holds no display.
 */
void display_lock_suspend(void);
void display_lock_resume(void);

/* The thread with the session's lock may use a display whose hold is suspended. */
void display_lock_note_session_lock(bool is_held);

/*
 * Around vhud's GLX calls, which may ask the X server while they hold a lock of the driver's that
 * a holder's next GL call needs. Suspends this thread's holds, waits for another holder and keeps
 * the next one out, but neither for long: false if the display is still held. These nest.
 */
bool display_lock_exclude(const struct _XDisplay *display);
void display_lock_admit(const struct _XDisplay *display);
