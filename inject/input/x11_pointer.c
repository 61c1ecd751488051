#include "inject/input/x11_pointer.h"

#include "inject/input/pointer.h"

#include <linux/input-event-codes.h>
#include <stdatomic.h>
#include <xcb/xproto.h>

enum {
    /* A toolkit asks now and then; a game asks in every frame. */
    POLLING_FRAMES = 3,
    BUTTONS = 5,
    /* What a key that is down adds to the mask, as against a lock or the layout. */
    HELD_MODIFIERS = XCB_MOD_MASK_SHIFT | XCB_MOD_MASK_CONTROL | XCB_MOD_MASK_1 | XCB_MOD_MASK_3 |
                     XCB_MOD_MASK_4 | XCB_MOD_MASK_5,
};

/* In one word, so that the hooks need no lock, which a fork could leave taken. */
union packed {
    struct {
        int16_t x;
        int16_t y;
        uint16_t mask;
        uint16_t is_held;
    };
    uint64_t word;
};

static _Atomic uint64_t held;
static atomic_bool has_warped;
static atomic_int polling_frames_left;

static uint64_t pack(struct x11_pointer pointer) {
    return (union packed){{(int16_t)pointer.x, (int16_t)pointer.y, pointer.mask, pointer.is_held}}
        .word;
}

static struct x11_pointer unpack(uint64_t word) {
    union packed packed = {.word = word};
    return (struct x11_pointer){packed.x, packed.y, packed.mask, packed.is_held};
}

void x11_pointer_hold(int x, int y, uint16_t mask) {
    atomic_compare_exchange_strong(&held, &(uint64_t){0},
                                   pack((struct x11_pointer){x, y, mask, true}));
}

struct x11_pointer x11_pointer_get(void) {
    return unpack(held);
}

bool x11_pointer_needs_restoring(void) {
    return has_warped || polling_frames_left > 0;
}

bool x11_pointer_release_at(struct x11_pointer position) {
    uint64_t expected = pack(position);
    return atomic_compare_exchange_strong(&held, &expected, 0) || !expected;
}

void x11_pointer_release(void) {
    held = 0;
}

void x11_pointer_note_frame(void) {
    if (polling_frames_left > 0) {
        polling_frames_left--;
    }
}

struct x11_pointer x11_pointer_begin_query(void) {
    polling_frames_left = POLLING_FRAMES;
    return x11_pointer_get();
}

struct x11_pointer x11_pointer_end_query(struct x11_pointer before, struct x11_pointer real) {
    const uint16_t all_buttons = (XCB_BUTTON_MASK_1 << BUTTONS) - XCB_BUTTON_MASK_1;
    struct x11_pointer now = x11_pointer_get();
    struct x11_pointer seen = now.is_held ? now : before.is_held ? before : real;
    uint16_t hidden = (HELD_MODIFIERS | all_buttons) & ~seen.mask;
    for (int i = 0; i < BUTTONS; i++) {
        hidden |= pointer_hides_button(BTN_LEFT + i) ? XCB_BUTTON_MASK_1 << i : 0;
    }
    seen.mask = real.mask & ~hidden;
    return seen;
}

uint8_t x11_pointer_xinput_buttons(struct x11_pointer pointer) {
    const unsigned known = (1U << BUTTONS) - 1;
    return (uint8_t) ~(((uint16_t)~pointer.mask / XCB_BUTTON_MASK_1 & known) << 1);
}

bool x11_pointer_takes_warp(void) {
    has_warped = true;
    return held != 0;
}

bool x11_pointer_warp(int x, int y, bool is_relative) {
    for (uint64_t word = held; word;) {
        struct x11_pointer pointer = unpack(word);
        pointer.x = x + (is_relative ? pointer.x : 0);
        pointer.y = y + (is_relative ? pointer.y : 0);
        if (atomic_compare_exchange_weak(&held, &word, pack(pointer))) {
            return true;
        }
    }
    return false;
}
