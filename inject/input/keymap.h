/* Key codes to symbols, in the user's layout, through xkbcommon. */
#pragma once

#include "base/error.h"
#include "inject/input/keyboard.h"

#include <xkbcommon/xkbcommon.h>

enum {
    KEYMAP_EVDEV_OFFSET = 8 /* XKB's key codes are the kernel's plus this */
};

struct keymap {
    struct xkb_context *context;
    struct xkb_keymap *map; /* NULL until the display server has sent one */
    struct xkb_state *state;
};

bool keymap_init(struct keymap *keymap, struct error *error);
void keymap_finish(struct keymap *keymap);

/* Takes over `map`. NULL keeps the one in use. */
void keymap_replace(struct keymap *keymap, struct xkb_keymap *map);
void keymap_replace_from_text(struct keymap *keymap, const char *text, size_t size);

/* With no display server: XKB_DEFAULT_LAYOUT, or else the console's. vhud then follows each key. */
void keymap_replace_with_systems(struct keymap *keymap);
void keymap_note_key(struct keymap *keymap, uint32_t code, bool is_down);

void keymap_set_modifiers(struct keymap *keymap, uint32_t modifiers, uint32_t layout);
struct key_press keymap_translate(const struct keymap *keymap, uint32_t code);
