/* What each key does while the HUD holds the keyboard. A key is a short script. */
#pragma once

#include "base/choice.h"
#include "hud/key_names.h"

enum binding_flag {
    BINDING_REPEATS = 1 << 0,
    BINDING_REVEALS = 1 << 1, /* brings a hidden HUD back first */
    BINDING_FROZEN = 1 << 2,  /* applies in a frozen frame */
    BINDING_CONSOLE = 1 << 3, /* applies in the console; with neither flag, it always applies */
    BINDING_RESUMES = 1 << 4, /* ends a freeze, and any work on its frame */
    BINDING_UNLISTED = 1 << 5,
    BINDING_PAGED = 1 << 6,  /* applies on a small surface */
    BINDING_ON_BAR = 1 << 7, /* a finger always has its button, so the menu has none */
};

struct binding {
    const char *name; /* of the action */
    uint32_t keysym;  /* 0 for none */
    const char *commands;
    unsigned flags;
    const char *help;  /* NULL if it shares the help of the row above */
    const char *label; /* of its button; NULL for its name */
};

enum {
    BINDINGS_MAX_ACTIONS = 80,
    BINDINGS_MAX_SCRIPTS = 24,
    BINDINGS_MAX_IN_A_ROW = 5, /* of the help */
};

/* The user's changes. A zeroed one changes nothing. */
struct key_settings {
    struct {
        unsigned serial; /* 0 if not set. If two bindings have one key, the higher serial wins. */
        uint32_t keysym;
    } actions[BINDINGS_MAX_ACTIONS];
    unsigned last_serial;
    size_t script_count;
    struct key_script {
        unsigned serial;
        uint32_t keysym;
        char commands[256];
    } scripts[BINDINGS_MAX_SCRIPTS];
};

extern struct binding bindings[];
extern size_t binding_count;
extern const struct choices action_choices;

/* Call it before any key is read. `settings` must outlive the bindings, which point into it. */
void bindings_apply(const struct key_settings *settings);

/* NULL for a key that does nothing. */
const struct binding *binding_find(uint32_t keysym);

const struct binding *binding_named(const char *action);
struct key_cap binding_cap(const char *action);

struct binding_words {
    char text[80];
};

/* Of its button in the menu. */
struct binding_words binding_label(const struct binding *binding);

/* How to run the action from the HUD, such as "press P" or "tap Freeze". */
struct binding_words binding_advice(const char *action, bool uses_touch);

/* The keys of those bindings that have one, side by side. NULL ends the list. */
struct key_cap binding_caps(const struct binding *const *list);

/* The bindings that share the help of `first`, and then NULL. */
void binding_list_row(const struct binding *first,
                      const struct binding *row[BINDINGS_MAX_IN_A_ROW + 1]);
