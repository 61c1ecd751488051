/* Who has the keyboard, and the keys that were meant for the HUD. Safe on any thread. */
#pragma once

#include "hud/bindings.h"

enum {
    KEY_MAX_SYMBOLS = 4
};

struct key_press {
    uint32_t code; /* as XKB numbers keys */
    /* What the key could be taken for, best first; 0 for none. */
    uint32_t symbols[KEY_MAX_SYMBOLS];
    bool has_shift;
    bool has_other_modifier;
};

/* The keysym that takes the keyboard. It is F9 by default, and comments call it that. */
uint32_t keyboard_controls_key(void);

/* Both say whether the app must be kept from seeing the event. */
bool keyboard_press(const struct key_press *press);
bool keyboard_release(uint32_t code);

/* Hides the key until its release, with no other effect. Returns true. */
bool keyboard_consume(uint32_t code);

/* The app has seen this key go down. Its repeats do nothing, and its release is the app's. */
void keyboard_leave_to_app(uint32_t code);
void keyboard_forget_apps_keys(void);

/* Whether an app that polls the key must find it up. Takes no lock. */
bool keyboard_hides(uint32_t code);

/* For when releases can no longer be seen. */
void keyboard_release_all(void);

/* The next key for the HUD, repeats included, or NULL. */
const struct binding *keyboard_take(void);

/* How long until keyboard_take has a repeat; at most `longest_ms`. */
int keyboard_ms_to_repeat(int longest_ms);

/* F9's hold times out after a few seconds, unless a frame is presented. */
bool keyboard_is_held(void);
void keyboard_note_frame(void);
void keyboard_set_held(bool is_held);

/* What F9 does. */
void keyboard_toggle_held(void);

/* A frozen app has no use for keys, so they all go to the HUD. */
void keyboard_set_frozen(bool is_frozen);

/* Whether every key is kept from the app. */
bool keyboard_is_exclusive(void);

/* While something can be cancelled, Esc does that and nothing else. */
void keyboard_set_cancellable(bool is_cancellable);
bool keyboard_has_cancelled(void);

/* How often F9 has taken the keyboard. */
unsigned keyboard_times_taken(void);

enum input_device {
    DEVICE_NONE,
    DEVICE_KEYBOARD,
    DEVICE_TOUCH_SCREEN,
};

/* Whether a key or the gesture came last, if either has come since the last call. */
enum input_device keyboard_take_last_device(void);
void keyboard_note_touch(void);
