/* The settings, which the config file and --set change. */
#pragma once

#include "hud/bindings.h"
#include "hud/style.h"
#include "profiler/trigger.h"

enum clock_setting {
    CLOCK_SETTING_MONOTONIC,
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

enum statistics_setting {
    STATISTICS_SETTING_GRAPHED,
    STATISTICS_SETTING_ALWAYS,
};

enum program_binaries_setting {
    PROGRAM_BINARIES_ALLOW,
    PROGRAM_BINARIES_RECOMPILE,
};

enum no_error_setting {
    NO_ERROR_SETTING_KEEP,
    NO_ERROR_SETTING_DROP,
};

enum {
    SETTINGS_PATH_SIZE = 1024
};

struct settings {
    int mode; /* enum mode */
    unsigned panels;
    struct hud_style style;
    struct key_settings keys;
    double scale;
    char font[SETTINGS_PATH_SIZE]; /* an absolute path; "" for the built-in one */
    int font_engine;               /* enum font_choice */
    int timer;                     /* enum timer_kind */
    int clock;                     /* enum clock_setting */
    int input;                     /* enum input_setting */
    int units;                     /* enum units_setting */
    int statistics;                /* enum statistics_setting */
    int no_error;                  /* enum no_error_setting */
    int log_level;                 /* enum log_level */
    double freeze_budget_mib;
    int record_exact; /* these six are 0 or 1 */
    int hitches;
    int record_calls;
    int record_arguments;
    int control;
    int composite;
    int last_frame;
    int program_binaries; /* enum program_binaries_setting */
    double source_cache_mib;
    double flight_seconds;
    double flight_mib;
    struct trigger trigger;
    char trigger_file[SETTINGS_PATH_SIZE]; /* absolute */
};

struct assignment {
    const char *member; /* what follows the dot in a key such as graph.1 */
    const char *value;
    const char *directory; /* where a relative path starts */
};

struct setting {
    const char *name;
    const char *help;
    const char *default_value; /* NULL for a family of keys */
    bool (*assign)(struct settings *settings, const struct setting *setting,
                   struct assignment assignment, struct error *error);
    size_t offset;
    const struct choices *choices;
    double lowest; /* these two for a number */
    double highest;
    const char *usage; /* of a family: "N=COUNTER,..." */
};

extern const struct setting setting_table[];
extern const size_t setting_count;

void settings_init(struct settings *settings, const char *directory);

/* Takes "KEY=VALUE". Letter case, and spaces around each part, do not matter. */
bool settings_assign(struct settings *settings, const char *text, const char *directory,
                     struct error *error);

/* The setting's current absolute path, or NULL if it is not a setting for a path. */
const char *settings_find_path(struct settings *settings, const char *name);

bool settings_want_statistics(const struct settings *settings);
