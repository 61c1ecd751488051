/* Keys by name, as settings write them and the HUD shows them. */
#pragma once

#include "base/error.h"

/* Added to a keysym that Shift leaves as it is. */
#define KEY_WITH_SHIFT 0x40000000U

/* Takes "F5", "t", "Shift+Left" or "none", which gives 0, in any case. */
bool key_parse(const char *name, uint32_t *keysym, struct error *error);

struct key_cap {
    char text[48];
};

struct key_cap key_cap_of(uint32_t keysym);

/* Keysym to evdev code and back, for keys that no layout moves. 0 for any other. */
uint32_t key_fixed_code(uint32_t keysym);
uint32_t key_at_fixed_code(uint32_t code);
