#include "hud/key_names.h"

#include "base/choice.h"

#include <linux/input-event-codes.h>
#include <string.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#define FUNCTION_KEY(number)                                                                       \
    { "F" #number, XKB_KEY_F##number, KEY_F##number }

static const struct named_key {
    const char *name;
    uint32_t keysym;
    uint32_t fixed_code;
    const char *cap; /* NULL for the name */
} keys[] = {
    {"none"},
    FUNCTION_KEY(1),
    FUNCTION_KEY(2),
    FUNCTION_KEY(3),
    FUNCTION_KEY(4),
    FUNCTION_KEY(5),
    FUNCTION_KEY(6),
    FUNCTION_KEY(7),
    FUNCTION_KEY(8),
    FUNCTION_KEY(9),
    FUNCTION_KEY(10),
    FUNCTION_KEY(11),
    FUNCTION_KEY(12),
    {"Esc", XKB_KEY_Escape, KEY_ESC},
    {"Space", XKB_KEY_space},
    {"Enter", XKB_KEY_Return, KEY_ENTER},
    {"Tab", XKB_KEY_Tab, KEY_TAB},
    {"Backspace", XKB_KEY_BackSpace, KEY_BACKSPACE},
    {"Insert", XKB_KEY_Insert, KEY_INSERT},
    {"Delete", XKB_KEY_Delete, KEY_DELETE, "Del"},
    {"Home", XKB_KEY_Home, KEY_HOME},
    {"End", XKB_KEY_End, KEY_END},
    {"PgUp", XKB_KEY_Page_Up, KEY_PAGEUP},
    {"PgDn", XKB_KEY_Page_Down, KEY_PAGEDOWN},
    {"Left", XKB_KEY_Left, KEY_LEFT, "←"},
    {"Right", XKB_KEY_Right, KEY_RIGHT, "→"},
    {"Up", XKB_KEY_Up, KEY_UP, "↑"},
    {"Down", XKB_KEY_Down, KEY_DOWN, "↓"},
    {"Pause", XKB_KEY_Pause, KEY_PAUSE},
    {"ScrollLock", XKB_KEY_Scroll_Lock, KEY_SCROLLLOCK},
    {"Menu", XKB_KEY_Menu, KEY_COMPOSE},
    {"PadPlus", XKB_KEY_KP_Add, KEY_KPPLUS},
    {"PadMinus", XKB_KEY_KP_Subtract, KEY_KPMINUS},
    /* These have names because their characters are part of the config file's syntax. */
    {"Semicolon", XKB_KEY_semicolon, 0, ";"},
    {"Colon", XKB_KEY_colon, 0, ":"},
    {"Equals", XKB_KEY_equal, 0, "="},
    {"Hash", XKB_KEY_numbersign, 0, "#"},
};

bool key_parse(const char *name, uint32_t *keysym, struct error *error) {
    static const struct choices choices = CHOICES("key", keys);
    char start[sizeof "shift"];
    text_format(start, sizeof start, "%s", name);
    const char *plus = name + strlen(start) + strspn(name + strlen(start), " \t");
    bool has_shift = text_equals_in_any_case(start, "shift") && *plus == '+';
    name = has_shift ? plus + 1 + strspn(plus + 1, " \t") : name;
    int index = 0;
    if (name[0] > ' ' && name[0] <= '~' && !name[1]) {
        *keysym = (uint32_t)text_lower(name[0]);
    } else if (choices_find(&choices, name, &index, error)) {
        *keysym = keys[index].keysym;
    } else {
        return FAIL(error, "%s, or one character", error->text);
    }
    *keysym |= has_shift && *keysym ? KEY_WITH_SHIFT : 0;
    return true;
}

static const struct named_key *find(uint32_t keysym) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].keysym == keysym) {
            return &keys[i];
        }
    }
    return NULL;
}

struct key_cap key_cap_of(uint32_t keysym) {
    uint32_t plain = keysym & ~KEY_WITH_SHIFT;
    const struct named_key *key = find(plain);
    char letter[2] = {(char)(plain >= 'a' && plain <= 'z' ? plain - 'a' + 'A' : plain)};
    struct key_cap cap;
    text_format(cap.text, sizeof cap.text, "%s%s", keysym == plain ? "" : "Shift+",
                !key       ? letter
                : key->cap ? key->cap
                           : key->name);
    return cap;
}

uint32_t key_fixed_code(uint32_t keysym) {
    const struct named_key *key = find(keysym);
    return key ? key->fixed_code : 0;
}

uint32_t key_at_fixed_code(uint32_t code) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].fixed_code == code) {
            return keys[i].keysym;
        }
    }
    return 0;
}
