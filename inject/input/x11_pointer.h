/*
 * Where the app takes the pointer to be while the HUD has it. A game that polls the pointer and
 * warps it back sees it stand still. Positions are on the root window. Safe on any thread.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct x11_pointer {
    int x;
    int y;
    uint16_t mask; /* the buttons and modifiers that the app may see as down */
    bool is_held;
};

void x11_pointer_hold(int x, int y, uint16_t mask);
struct x11_pointer x11_pointer_get(void);

/*
 * Whether the app steers by the pointer's position, so that it must be put back before the release.
 */
bool x11_pointer_needs_restoring(void);

/* False if the app has warped it away from `position` meanwhile. */
bool x11_pointer_release_at(struct x11_pointer position);
void x11_pointer_release(void);

void x11_pointer_note_frame(void);

/*
 * A query by the app lies between these, since a hold may begin or end during its round trip. The
 * second is given the server's answer, and returns the app's.
 */
struct x11_pointer x11_pointer_begin_query(void);
struct x11_pointer x11_pointer_end_query(struct x11_pointer before, struct x11_pointer real);

/* The mask's buttons as the first byte of XInput's. Those that it has no bit for are set. */
uint8_t x11_pointer_xinput_buttons(struct x11_pointer pointer);

/* For a warp by the app. True if the real pointer must stay, and x11_pointer_warp is due. */
bool x11_pointer_takes_warp(void);

/* False if the hold has ended meanwhile. */
bool x11_pointer_warp(int x, int y, bool is_relative);
