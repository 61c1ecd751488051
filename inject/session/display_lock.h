/*
 * The app's XLockDisplay. vhud's calls to Xlib and the driver wait for it, so a thread that must
 * wait for vhud lends it first. Meanwhile no other thread of the app's gets it.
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

/* Around a wait. They do nothing on a thread that holds no display. */
void display_lock_lend(void);
void display_lock_reclaim(void);

/* Whether this thread is the one that the loans are for. */
void display_lock_set_borrower(bool is_borrower);
