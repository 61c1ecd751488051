/* The little of XInput 2 that touch needs. It is spoken here, so a board needs no library for it.
 */
#pragma once

#include "inject/input/x11_library.h"

/* A device event as XCB hands it over. A raw event has the same fields up to `detail`. */
struct xinput_event {
    uint8_t response_type;
    uint8_t extension;
    uint16_t sequence;
    uint32_t length;
    uint16_t type;
    uint16_t device;
    xcb_timestamp_t time;
    uint32_t detail;
    xcb_window_t root;
    xcb_window_t window;
    xcb_window_t child;
    uint32_t full_sequence;
    int32_t root_position[2];
    int32_t position[2]; /* 16.16 */
    uint16_t lengths[2];
    uint16_t source;
    uint16_t unused;
    uint32_t flags;
    uint32_t modifiers[4]; /* the last is the effective one */
    uint8_t layouts[4];
};

enum {
    XINPUT_FIXED_ONE = 1 << 16
};

struct xinput {
    uint8_t opcode; /* 0 if the server has no XInput */
    bool is_usable; /* version 2.0 */
    bool has_touch; /* version 2.2 */
};

struct xinput xinput_init(xcb_connection_t *connection);

/* NULL for an event of any other kind. */
struct xinput_event *xinput_event_of(const struct xinput *xinput, const xcb_generic_event_t *event);

/* `events` has a bit for each type. */
void xinput_select(xcb_connection_t *connection, const struct xinput *xinput, xcb_window_t window,
                   uint16_t device, uint32_t events);

/* A touch screen sends touches, or else moves the pointer to absolute positions and has no wheel.
 */
struct xinput_screens {
    int count;
    bool has_pointer; /* one of them was the last to move it */
};

struct xinput_screens xinput_find_screens(xcb_connection_t *connection,
                                          const struct xinput *xinput);
