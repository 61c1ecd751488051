/* Where the pointer is, and the clicks that were meant for the HUD. Safe on any thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In the input back end's own terms. */
struct pointer_position {
    uintptr_t window; /* 0 for nowhere */
    double x;
    double y;
};

enum pointer_action {
    POINTER_CLICK,
    POINTER_DRAG,
    POINTER_SCROLL_UP,
    POINTER_SCROLL_DOWN,
    POINTER_TOUCH_BEGIN,
    POINTER_TOUCH_MOVE,
    POINTER_TOUCH_END,
    POINTER_TOUCH_CANCEL,
};

struct pointer_event {
    enum pointer_action action;
    struct pointer_position position;
    int64_t time_ns;
};

void pointer_move(struct pointer_position position);
struct pointer_position pointer_get_position(void);

/* A finger drags the pointer along on some window systems, but nothing then hovers there. */
void pointer_hide_until_moved(void);
bool pointer_is_hidden(void);

/* Queues what the finger on the HUD has done. */
void pointer_add_touch(enum pointer_action action, struct pointer_position position);

/* As for keys, both say whether the app must be kept from seeing the event. Codes are evdev's. */
bool pointer_button(uint32_t code, bool is_pressed);
bool pointer_scroll(double notches);

/* Hides the button until its release, with no other effect. */
void pointer_consume(uint32_t code);

/* Whether an app that polls the button must find it up. Takes no lock. */
bool pointer_hides_button(uint32_t code);

/* For when releases can no longer be seen. */
void pointer_release_all(void);

/* The oldest event that is still fresh. */
bool pointer_peek(struct pointer_event *event);
void pointer_pop(void);
