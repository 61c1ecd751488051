#include "inject/input/keymap.h"

#include "base/array.h"
#include "base/symbol.h"

#include <linux/input-event-codes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(X)                                                                               \
    X(xkb_context_new)                                                                             \
    X(xkb_context_unref)                                                                           \
    X(xkb_keymap_new_from_buffer)                                                                  \
    X(xkb_keymap_new_from_names)                                                                   \
    X(xkb_context_include_path_append_default)                                                     \
    X(xkb_context_set_log_level)                                                                   \
    X(xkb_state_update_key)                                                                        \
    X(xkb_keymap_unref)                                                                            \
    X(xkb_keymap_key_get_syms_by_level)                                                            \
    X(xkb_state_new)                                                                               \
    X(xkb_state_unref)                                                                             \
    X(xkb_state_update_mask)                                                                       \
    X(xkb_state_key_get_one_sym)                                                                   \
    X(xkb_state_key_get_layout)                                                                    \
    X(xkb_state_mod_name_is_active)

static struct { FUNCTIONS(SYMBOL_FIELD) } lib;

bool keymap_init(struct keymap *keymap, struct error *error) {
    const struct symbol_slot slots[] = {FUNCTIONS(SYMBOL_SLOT)};
    *keymap = (struct keymap){0};
    if (!symbol_load_library("libxkbcommon.so.0", slots, COUNT_OF(slots), error)) {
        return false;
    }
    keymap->context = lib.xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
    /* Its complaints would go to the app's standard error. */
    if (keymap->context) {
        lib.xkb_context_set_log_level(keymap->context, XKB_LOG_LEVEL_CRITICAL);
    }
    return keymap->context || FAIL(error, "xkbcommon would not start");
}

void keymap_finish(struct keymap *keymap) {
    if (keymap->context) {
        lib.xkb_state_unref(keymap->state);
        lib.xkb_keymap_unref(keymap->map);
        lib.xkb_context_unref(keymap->context);
    }
    *keymap = (struct keymap){0};
}

void keymap_replace(struct keymap *keymap, struct xkb_keymap *map) {
    if (map) {
        lib.xkb_state_unref(keymap->state);
        lib.xkb_keymap_unref(keymap->map);
        keymap->map = map;
        keymap->state = lib.xkb_state_new(map);
    }
}

void keymap_replace_from_text(struct keymap *keymap, const char *text, size_t size) {
    keymap_replace(keymap, lib.xkb_keymap_new_from_buffer(
                               keymap->context, text, strnlen(text, size),
                               XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS));
}

/* Debian's file and systemd's both hold lines such as XKBLAYOUT="de". */
static const char *system_setting(const char *key, char *value, size_t size) {
    static const char *const paths[] = {"/etc/default/keyboard", "/etc/vconsole.conf"};
    value[0] = '\0';
    for (size_t i = 0; !value[0] && i < COUNT_OF(paths); i++) {
        FILE *file = fopen(paths[i], "re");
        for (char line[256]; file && fgets(line, sizeof line, file);) {
            const char *start = text_starts_with(line, key) ? line + strlen(key) : NULL;
            if (start) {
                start += *start == '"' || *start == '\'';
                text_format(value, size, "%.*s", (int)strcspn(start, "\"' \r\n"), start);
            }
        }
        if (file) {
            fclose(file);
        }
    }
    return value;
}

void keymap_replace_with_systems(struct keymap *keymap) {
    char layout[64];
    char variant[64];
    struct xkb_rule_names names = {0};
    if (!getenv("XKB_DEFAULT_LAYOUT")) {
        names.layout = system_setting("XKBLAYOUT=", layout, sizeof layout);
        names.variant = system_setting("XKBVARIANT=", variant, sizeof variant);
    }
    lib.xkb_context_include_path_append_default(keymap->context);
    keymap_replace(keymap, lib.xkb_keymap_new_from_names(keymap->context, &names,
                                                         XKB_KEYMAP_COMPILE_NO_FLAGS));
}

void keymap_note_key(struct keymap *keymap, uint32_t code, bool is_down) {
    if (keymap->state) {
        lib.xkb_state_update_key(keymap->state, code, is_down ? XKB_KEY_DOWN : XKB_KEY_UP);
    }
}

void keymap_set_modifiers(struct keymap *keymap, uint32_t modifiers, uint32_t layout) {
    if (keymap->state) {
        lib.xkb_state_update_mask(keymap->state, modifiers, 0, 0, 0, 0, layout);
    }
}

static uint32_t symbol_at_level(const struct keymap *keymap, uint32_t code, uint32_t level) {
    const xkb_keysym_t *symbols;
    xkb_layout_index_t layout = lib.xkb_state_key_get_layout(keymap->state, code);
    int count = lib.xkb_keymap_key_get_syms_by_level(keymap->map, code, layout, level, &symbols);
    return count == 1 ? symbols[0] : XKB_KEY_NoSymbol;
}

/* A layout without Latin letters has them where a US keyboard does. */
static uint32_t letter_by_position(uint32_t code) {
    static const struct {
        uint32_t first_key;
        const char *letters;
    } rows[] = {{KEY_Q, "qwertyuiop"}, {KEY_A, "asdfghjkl"}, {KEY_Z, "zxcvbnm"},
                {KEY_1, "1234567890"}, {KEY_SLASH, "?"},     {KEY_SPACE, " "}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint32_t offset = code - KEYMAP_EVDEV_OFFSET - rows[i].first_key;
        if (offset < strlen(rows[i].letters)) {
            return (uint32_t)rows[i].letters[offset];
        }
    }
    return XKB_KEY_NoSymbol;
}

/* For a board that has no keymaps installed. */
static uint32_t symbol_by_position(uint32_t code) {
    uint32_t symbol = key_at_fixed_code(code - KEYMAP_EVDEV_OFFSET);
    return symbol ? symbol : letter_by_position(code);
}

static bool is_active(const struct keymap *keymap, const char *modifier) {
    return lib.xkb_state_mod_name_is_active(keymap->state, modifier, XKB_STATE_MODS_EFFECTIVE) > 0;
}

struct key_press keymap_translate(const struct keymap *keymap, uint32_t code) {
    if (!keymap->state) {
        return (struct key_press){code, {symbol_by_position(code)}};
    }
    /* Other levels count too: French digits need Shift, and Caps Lock should not matter. */
    uint32_t plain = symbol_at_level(keymap, code, 0);
    return (struct key_press){
        .code = code,
        .symbols = {lib.xkb_state_key_get_one_sym(keymap->state, code), plain,
                    symbol_at_level(keymap, code, 1),
                    plain > XKB_KEY_ydiaeresis ? letter_by_position(code) : XKB_KEY_NoSymbol},
        .has_shift = is_active(keymap, XKB_MOD_NAME_SHIFT),
        .has_other_modifier = is_active(keymap, XKB_MOD_NAME_CTRL) ||
                              is_active(keymap, XKB_MOD_NAME_ALT) ||
                              is_active(keymap, XKB_MOD_NAME_LOGO),
    };
}
