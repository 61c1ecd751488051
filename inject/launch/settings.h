/* The settings that --set changes. */
#pragma once

#include "base/choice.h"

enum clock_setting {
    CLOCK_SETTING_STOP,
    CLOCK_SETTING_REAL,
};

enum input_setting {
    INPUT_SETTING_AUTO,
    INPUT_SETTING_LIBINPUT,
    INPUT_SETTING_NONE,
};

enum units_setting {
    UNITS_SETTING_MS,
    UNITS_SETTING_PERCENT,
};

struct settings {
    double scale;
    int font_engine; /* enum font_choice */
    int timer;       /* enum timer_kind */
    int clock;       /* enum clock_setting */
    int input;       /* enum input_setting */
    int units;       /* enum units_setting */
    double freeze_budget_mib;
};

struct setting {
    const char *name;
    const char *help;
    const char *default_value;
    size_t offset;
    const struct choices *choices; /* NULL for a number */
    double lowest;
    double highest;
};

extern const struct setting setting_table[];
extern const size_t setting_count;

struct settings settings_default(void);

/* Takes "KEY=VALUE". */
bool settings_assign(struct settings *settings, const char *assignment, struct error *error);
