#include "hud/command.h"

#include "base/file.h"
#include "base/number.h"
#include "hud/view.h"
#include "profiler/experiments.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

struct command_words {
    const char *cursor;
    const char *directory;
    char word[PATH_MAX];
};

static bool is_at_end(struct command_words *words) {
    words->cursor += strspn(words->cursor, BLANKS);
    return *words->cursor == '\0' || *words->cursor == ';';
}

static const char *take(struct command_words *words, size_t length) {
    text_format(words->word, sizeof words->word, "%.*s", (int)length, words->cursor);
    words->cursor += length;
    return words->word;
}

/* "" at the end of the command. */
static const char *next_word(struct command_words *words) {
    return take(words, is_at_end(words) ? 0 : strcspn(words->cursor, BLANKS ";"));
}

static bool parse_mode(struct command *command, struct command_words *words, struct error *error) {
    return choices_find(&mode_choices, next_word(words), &command->choice, error);
}

static bool parse_panel(struct command *command, struct command_words *words, struct error *error) {
    return choices_find(&panel_choices, next_word(words), &command->choice, error);
}

static bool parse_experiment(struct command *command, struct command_words *words,
                             struct error *error) {
    return choices_find(&experiment_choices, next_word(words), &command->choice, error);
}

static bool parse_switch(struct command *command, struct command_words *words,
                         struct error *error) {
    static const char *const names[] = {"on", "off", "toggle"};
    static const struct choices choices = CHOICES("switch", names);
    int index = 0;
    bool found = choices_find(&choices, next_word(words), &index, error);
    command->switching = (enum switching)index;
    return found;
}

static bool parse_toggle(struct command *command, struct command_words *words,
                         struct error *error) {
    if (is_at_end(words)) {
        return true;
    }
    command->switching = SWITCH_TOGGLE;
    return strcmp(next_word(words), "toggle") == 0 ||
           FAIL(error, "unexpected '%.80s'; only 'toggle' may follow", words->word);
}

static bool parse_movement(struct command *command, struct command_words *words,
                           struct error *error) {
    static const char *const names[] = {"next", "prev", "first", "last"};
    static const struct choices choices = CHOICES("place", names);
    int index;
    command->number = 1;
    if (!choices_find(&choices, next_word(words), &index, error)) {
        command->movement = MOVE_TO;
        return (text_parse_count(words->word, &command->number) && command->number > 0) ||
               FAIL(error, "%s, or a number from 1", error->text);
    }
    command->movement = (enum movement)index;
    if (command->movement > MOVE_PREVIOUS || is_at_end(words)) {
        return true;
    }
    return text_parse_count(next_word(words), &command->number) ||
           FAIL(error, "'%.80s' is not a number of steps", words->word);
}

/* The rest of the command, so that spaces need no quotes. A semicolon does. */
static bool parse_optional_path(struct command *command, struct command_words *words,
                                struct error *error) {
    if (is_at_end(words)) {
        return true;
    }
    char quote = *words->cursor;
    bool is_quoted = quote == '"' || quote == '\'';
    words->cursor += is_quoted;
    size_t length = strcspn(words->cursor, is_quoted ? (char[]){quote, '\0'} : ";");
    if (is_quoted && !words->cursor[length]) {
        return FAIL(error, "the file name lacks its closing %c", quote);
    }
    while (!is_quoted && strchr(BLANKS, words->cursor[length - 1])) {
        length--;
    }
    if (length == 0 || length >= sizeof words->word) {
        return FAIL(error, "the file name is %s", length ? "too long" : "empty");
    }
    command->path = file_absolute_path(words->directory, take(words, length));
    words->cursor += is_quoted;
    return command->path || FAIL(error, "out of memory");
}

static bool parse_path(struct command *command, struct command_words *words, struct error *error) {
    return is_at_end(words) ? FAIL(error, "the file name is missing")
                            : parse_optional_path(command, words, error);
}

#define SWITCHES "on|off|toggle"
#define PLACES "N|next|prev|first|last"

const struct command_type command_types[COMMAND_COUNT] = {
    [COMMAND_MODE] =
        {"mode", "MODE [toggle]", "switch the screen", NEEDS_NOTHING, {parse_mode, parse_toggle}},
    [COMMAND_PANEL] = {"panel",
                       "NAME " SWITCHES,
                       "show or hide a panel",
                       NEEDS_NOTHING,
                       {parse_panel, parse_switch}},
    [COMMAND_EXPERIMENT] = {"experiment",
                            "NAME " SWITCHES,
                            "take work away from every draw",
                            NEEDS_NOTHING,
                            {parse_experiment, parse_switch}},
    [COMMAND_FREEZE] =
        {"freeze", "[toggle]", "hold this frame", NEEDS_RECORDED_FRAME, {parse_toggle}},
    [COMMAND_RESUME] = {"resume", "", "carry on", NEEDS_NOTHING},
    [COMMAND_DRAW] =
        {"draw", PLACES, "show the frozen frame up to that draw", NEEDS_NOTHING, {parse_movement}},
    [COMMAND_RANK] = {"rank",
                      PLACES,
                      "select a draw by its place in the profile",
                      NEEDS_NOTHING,
                      {parse_movement}},
    [COMMAND_SCREENSHOT] = {"screenshot",
                            "FILE.png",
                            "save what is seen, HUD included",
                            NEEDS_FINISHED_FRAME,
                            {parse_path}},
    [COMMAND_TARGET] = {"target",
                        "FILE.png",
                        "save the frame, or the selected draw's target",
                        NEEDS_FINISHED_FRAME,
                        {parse_path}},
    [COMMAND_INSPECT] = {"inspect",
                         "FILE.json",
                         "save the selected draw's state",
                         NEEDS_RECORDED_FRAME,
                         {parse_path}},
    [COMMAND_PROFILE] =
        {"profile", "[FILE.json]", "time every draw", NEEDS_RECORDED_FRAME, {parse_optional_path}},
    [COMMAND_KEYBOARD] = {"keyboard",
                          SWITCHES,
                          "take the keyboard from the app, as F9 does",
                          NEEDS_NOTHING,
                          {parse_switch}},
    [COMMAND_QUIT] = {"quit", "", "finish all files and end the app", NEEDS_FINISHED_FRAME},
};

static bool parse_command(struct command *command, struct command_words *words,
                          struct error *error) {
    static const struct choices choices = CHOICES("command", command_types);
    int index;
    if (!choices_find(&choices, next_word(words), &index, error)) {
        return false;
    }
    command->id = (enum command_id)index;
    const struct command_type *type = &command_types[index];
    bool parsed = true;
    for (size_t i = 0; parsed && i < COUNT_OF(type->parse) && type->parse[i]; i++) {
        parsed = type->parse[i](command, words, error);
    }
    if (parsed && !is_at_end(words)) {
        parsed = FAIL(error, "unexpected '%.80s'", next_word(words));
    }
    return parsed || FAIL(error, "%s (usage: %s%s%s)", error->text, type->name,
                          *type->arguments ? " " : "", type->arguments);
}

bool command_list_parse(command_list *list, const char *text, const char *directory,
                        struct error *error) {
    struct command_words words = {text + strspn(text, BLANKS ";"), directory};
    do {
        struct command *command = ARRAY_PUSH(list);
        if (!command) {
            return FAIL(error, "out of memory");
        }
        if (!parse_command(command, &words, error)) {
            return false;
        }
        words.cursor += strspn(words.cursor, BLANKS ";");
    } while (*words.cursor);
    return true;
}

void command_list_finish(command_list *list) {
    ARRAY_FOR_EACH (command, list) {
        free(command->path);
    }
    ARRAY_FINISH(list);
}

bool switching_apply(enum switching switching, bool was_on) {
    return switching == SWITCH_TOGGLE ? !was_on : switching == SWITCH_ON;
}

size_t command_destination(const struct command *command, size_t from, size_t count) {
    if (count == 0) {
        return 0;
    }
    size_t steps = (size_t)MIN_OF(command->number, count);
    switch (command->movement) {
    case MOVE_NEXT:
        return MIN_OF(from + steps, count);
    case MOVE_PREVIOUS:
        return from > steps ? from - steps : 1;
    case MOVE_FIRST:
        return 1;
    case MOVE_LAST:
        return count;
    default:
        return command->number <= count ? steps : 0;
    }
}
