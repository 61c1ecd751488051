/* The one table of commands that keys and scripts share. */
#pragma once

#include "base/choice.h"

enum command_id {
    COMMAND_MODE,
    COMMAND_PANEL,
    COMMAND_PAGE,
    COMMAND_EXPERIMENT,
    COMMAND_SORT,
    COMMAND_CONSOLE,
    COMMAND_FILTER,
    COMMAND_SPEED,
    COMMAND_FREEZE,
    COMMAND_RESUME,
    COMMAND_CANCEL,
    COMMAND_DRAW,
    COMMAND_PASS,
    COMMAND_WARNING,
    COMMAND_RANK,
    COMMAND_BUCKET,
    COMMAND_BUCKET_BY,
    COMMAND_INSPECTOR,
    COMMAND_SCROLL,
    COMMAND_VIEW,
    COMMAND_ATTACHMENT,
    COMMAND_TEXTURE,
    COMMAND_LEVEL,
    COMMAND_LAYER,
    COMMAND_CHANNEL,
    COMMAND_ZOOM,
    COMMAND_CURSOR,
    COMMAND_HIGHLIGHT,
    COMMAND_PIXEL,
    COMMAND_SHADER,
    COMMAND_SCREENSHOT,
    COMMAND_TARGET,
    COMMAND_PICTURE,
    COMMAND_INSPECT,
    COMMAND_DESCRIBE,
    COMMAND_SNAPSHOT,
    COMMAND_PROFILE,
    COMMAND_WHAT_IF,
    COMMAND_DIAGNOSE,
    COMMAND_MARK,
    COMMAND_RECORD,
    COMMAND_SAVE_LAST,
    COMMAND_TRIGGER,
    COMMAND_STATUS,
    COMMAND_WATCH,
    COMMAND_KEYBOARD,
    COMMAND_QUIT,
    COMMAND_COUNT,
};

enum command_needs {
    NEEDS_NOTHING,
    NEEDS_FINISHED_FRAME,
    NEEDS_CAPTURED_FRAME,
};

enum switching {
    SWITCH_ON,
    SWITCH_OFF,
    SWITCH_TOGGLE,
};

enum movement {
    MOVE_NEXT,
    MOVE_PREVIOUS,
    MOVE_FIRST,
    MOVE_LAST,
    MOVE_TO,
};

enum freeze_action {
    FREEZE_NOW,
    FREEZE_WHEN, /* SWITCH_OFF cancels it, and else the text is its condition */
};

enum shader_action {
    SHADER_SAVE,
    SHADER_LOAD,
    SHADER_RESET,
    SHADER_SET, /* the text has the sources, for shader_sources_decode */
};

enum description_subject {
    DESCRIBE_FRAME,
    DESCRIBE_DRAW, /* the text, if any, has the ids of the parts that the client holds */
    DESCRIBE_PROFILE,
    DESCRIBE_SHADERS,
};

enum console_action {
    CONSOLE_CLEAR,
    CONSOLE_EACH_FRAME,
    CONSOLE_STOP,
    CONSOLE_SAVE,
    CONSOLE_SELECT,
};

enum {
    COMMAND_MAX_ZOOM = 64
};

struct command {
    enum command_id id;
    int choice; /* the mode, panel, experiment, criterion, kind or action */
    enum switching switching;
    enum movement movement;
    uint64_t number; /* where to move, or how far */
    double speed;
    int x; /* a pixel under MOVE_TO, or else a step from the cursor; for `view`, a level and a layer
            */
    int y;
    char *path; /* absolute, and owned; NULL if there is none */
    char *text; /* likewise owned */
};

struct command_words;
typedef bool argument_parser(struct command *command, struct command_words *words,
                             struct error *error);

struct command_type {
    const char *name;
    const char *arguments;
    const char *help;
    enum command_needs needs;
    argument_parser *parse[2];
};

extern const struct command_type command_types[COMMAND_COUNT];

typedef ARRAY(struct command) command_list;

/* Appends the commands in "CMD; CMD". Relative paths start at `directory`. */
bool command_list_parse(command_list *list, const char *text, const char *directory,
                        struct error *error);
void command_list_finish(command_list *list);

static inline bool command_is_freeze_when(const struct command *command) {
    return command->id == COMMAND_FREEZE && command->choice == FREEZE_WHEN;
}

enum command_needs command_needs(const struct command *command);
bool command_writes_file(const struct command *command);

bool switching_apply(enum switching switching, bool was_on);

/* `bits`, with the bit of the command's choice switched. */
unsigned command_switch_bit(const struct command *command, unsigned bits);

/* Where a movement from `from` ends among 1 to `count`; 0 for a number out of that range. */
size_t command_destination(const struct command *command, size_t from, size_t count);

/* Where it ends among 0 to `count` - 1, wrapping around; -1 for a number out of that range. */
int command_cycle(const struct command *command, int from, int count);
