/*
 * The fingers on a touch screen. One that is held still in the top left corner does what F9 does.
 * While the HUD has the input, the first to come down acts on it. Safe on any thread.
 */
#pragma once

#include "inject/input/pointer.h"

enum {
    /* Where the gesture's touch is made to end for the app, so that it taps nothing. */
    TOUCH_OUTSIDE = -16,
};

struct touch {
    uint32_t id;
    uint32_t time_ms; /* by the back end's clock */
    struct pointer_position position;
    /* The same in pixels, or in units of about that size. */
    double x;
    double y;
    bool is_elsewhere; /* on a window that has no HUD, and so no corner */
};

/* Whenever a back end has listed its devices. With no keyboard, the HUD is ready for a finger. */
void touch_note_devices(bool has_screen, bool has_keyboard);
bool touch_has_screen(void);

bool touch_is_in_corner(const struct touch *touch);

/* Says whether the app must be kept from seeing this touch, up to its end. */
bool touch_begin(const struct touch *touch);

/* Both are true if the event's time shows that the gesture was complete before it. */
bool touch_move(const struct touch *touch);
bool touch_end(uint32_t id, uint32_t time_ms);

void touch_cancel(uint32_t id);
void touch_cancel_all(void);

/* How long until a finger has been in the corner long enough; at most `longest_ms`. */
int touch_ms_to_gesture(int longest_ms);

/*
 * A still finger sends no events, so the back end says up to what real time it has reported them
 * all. True if that completes the gesture.
 */
bool touch_catch_up(int64_t time_ns);

/* For another finger that the back end cannot follow. */
void touch_spoil_gesture(void);

bool touch_is_down(void);

/* Whether a finger is down that the app has not seen. */
bool touch_is_hidden(void);
