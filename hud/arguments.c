#include "hud/arguments.h"

#include "base/file.h"
#include "base/shader_sources.h"
#include "frame_debugger/draw_view.h"
#include "hud/view.h"
#include "profiler/experiments.h"
#include "profiler/recording/marks.h"
#include "profiler/replay/profile.h"
#include "profiler/trigger.h"

#include <string.h>

bool words_at_end(struct command_words *words) {
    words->cursor += strspn(words->cursor, BLANKS);
    return *words->cursor == '\0' || *words->cursor == ';';
}

static const char *take(struct command_words *words, size_t length) {
    text_format(words->word, sizeof words->word, "%.*s", (int)length, words->cursor);
    words->cursor += length;
    return words->word;
}

const char *words_next(struct command_words *words) {
    return take(words, words_at_end(words) ? 0 : strcspn(words->cursor, BLANKS ";"));
}

bool parse_mode(struct command *command, struct command_words *words, struct error *error) {
    return choices_find(&mode_choices, words_next(words), &command->choice, error);
}

bool parse_panel(struct command *command, struct command_words *words, struct error *error) {
    return choices_find(&panel_choices, words_next(words), &command->choice, error);
}

bool parse_experiment(struct command *command, struct command_words *words, struct error *error) {
    return choices_find(&experiment_choices, words_next(words), &command->choice, error);
}

bool parse_criterion(struct command *command, struct command_words *words, struct error *error) {
    return choices_find(&criterion_choices, words_next(words), &command->choice, error);
}

bool parse_switch(struct command *command, struct command_words *words, struct error *error) {
    static const char *const names[] = {"on", "off", "toggle"};
    static const struct choices choices = CHOICES("switch", names);
    int index = 0;
    bool found = choices_find(&choices, words_next(words), &index, error);
    command->switching = (enum switching)index;
    return found;
}

bool parse_toggle(struct command *command, struct command_words *words, struct error *error) {
    if (words_at_end(words)) {
        return true;
    }
    command->switching = SWITCH_TOGGLE;
    return text_equals_in_any_case(words_next(words), "toggle") ||
           FAIL(error, "unexpected '%.80s'; only 'toggle' may follow", words->word);
}

bool parse_movement(struct command *command, struct command_words *words, struct error *error) {
    static const char *const names[] = {"next", "prev", "first", "last"};
    static const struct choices choices = CHOICES("place", names);
    int index;
    command->number = 1;
    if (!choices_find(&choices, words_next(words), &index, error)) {
        command->movement = MOVE_TO;
        return (text_parse_count(words->word, &command->number) && command->number > 0) ||
               FAIL(error, "%s, or a number from 1", error->text);
    }
    command->movement = (enum movement)index;
    if (command->movement > MOVE_PREVIOUS || words_at_end(words)) {
        return true;
    }
    return text_parse_count(words_next(words), &command->number) ||
           FAIL(error, "'%.80s' is not a number of steps", words->word);
}

/* The rest of the command, so that spaces need no quotes. A semicolon does. */
static bool take_rest(struct command_words *words, const char *noun, size_t max_bytes,
                      struct error *error) {
    if (words_at_end(words)) {
        return FAIL(error, "the %s is missing", noun);
    }
    char quote = *words->cursor;
    bool is_quoted = quote == '"' || quote == '\'';
    words->cursor += is_quoted;
    size_t length = strcspn(words->cursor, is_quoted ? (char[]){quote, '\0'} : ";");
    if (is_quoted && !words->cursor[length]) {
        return FAIL(error, "the %s lacks its closing %c", noun, quote);
    }
    while (!is_quoted && strchr(BLANKS, words->cursor[length - 1])) {
        length--;
    }
    if (length == 0 || length > max_bytes) {
        return length ? FAIL(error, "the %s is too long: it takes up to %zu bytes", noun, max_bytes)
                      : FAIL(error, "the %s is empty", noun);
    }
    take(words, length);
    words->cursor += is_quoted;
    return true;
}

bool parse_path(struct command *command, struct command_words *words, struct error *error) {
    if (!take_rest(words, "file name", sizeof words->word - 1, error)) {
        return false;
    }
    command->path = file_absolute_path(words->directory, words->word);
    return command->path || FAIL(error, "out of memory");
}

bool parse_optional_path(struct command *command, struct command_words *words,
                         struct error *error) {
    return words_at_end(words) || parse_path(command, words, error);
}

/* True if the word is "next" or "prev". Any other is left in `words->word`. */
static bool parse_step(struct command *command, struct command_words *words) {
    const char *word = words_next(words);
    command->movement = text_equals_in_any_case(word, "next")   ? MOVE_NEXT
                        : text_equals_in_any_case(word, "prev") ? MOVE_PREVIOUS
                                                                : MOVE_TO;
    return command->movement != MOVE_TO;
}

static bool parse_name_or_step(struct command *command, struct command_words *words,
                               const struct choices *names, struct error *error) {
    int index = 0;
    bool is_parsed = parse_step(command, words) ||
                     choices_find(names, words->word, &index, error) ||
                     FAIL(error, "%s, next, prev", error->text);
    command->number = (uint64_t)index;
    return is_parsed;
}

bool parse_inspector(struct command *command, struct command_words *words, struct error *error) {
    return parse_name_or_step(command, words, &inspector_choices, error);
}

bool parse_attachment(struct command *command, struct command_words *words, struct error *error) {
    return parse_name_or_step(command, words, &frame_attachment_choices, error);
}

static bool parse_optional_number(int *value, struct command_words *words, const char *noun,
                                  struct error *error) {
    uint64_t number = 0;
    if (!words_at_end(words) &&
        !(text_parse_count(words_next(words), &number) && number <= INT_MAX)) {
        return FAIL(error, "'%.80s' is not a %s, counted from 0", words->word, noun);
    }
    *value = (int)number;
    return true;
}

bool parse_image(struct command *command, struct command_words *words, struct error *error) {
    command->choice = FRAME_MAIN_ATTACHMENT;
    const char *word = words_next(words);
    bool is_parsed = text_equals_in_any_case(word, "main") ||
                     text_parse_count(word, &command->number) ||
                     choices_find(&frame_attachment_choices, word, &command->choice, error) ||
                     FAIL(error, "%s, main, or a texture's number", error->text);
    return is_parsed && parse_optional_number(&command->x, words, "level", error) &&
           parse_optional_number(&command->y, words, "layer", error);
}

/* The rest of the command, however long. */
static bool parse_data(struct command *command, struct command_words *words, struct error *error) {
    size_t length = words_at_end(words) ? 0 : strcspn(words->cursor, ";");
    command->text = strndup(words->cursor, length);
    words->cursor += length;
    return command->text || FAIL(error, "out of memory");
}

bool parse_subject(struct command *command, struct command_words *words, struct error *error) {
    static const char *const names[] = {"frame", "draw", "profile", "shaders"};
    static const struct choices choices = CHOICES("subject", names);
    return choices_find(&choices, words_next(words), &command->choice, error) &&
           (command->choice != DESCRIBE_DRAW || parse_data(command, words, error));
}

bool parse_channel(struct command *command, struct command_words *words, struct error *error) {
    return parse_name_or_step(command, words, &channel_choices, error);
}

bool parse_index(struct command *command, struct command_words *words, struct error *error) {
    return parse_step(command, words) || text_parse_count(words->word, &command->number) ||
           FAIL(error, "'%.80s' is not a number from 0, next or prev", words->word);
}

bool parse_zoom(struct command *command, struct command_words *words, struct error *error) {
    const char *word = words_next(words);
    command->movement = text_equals_in_any_case(word, "in")    ? MOVE_NEXT
                        : text_equals_in_any_case(word, "out") ? MOVE_PREVIOUS
                                                               : MOVE_TO;
    command->x = -1;
    return command->movement != MOVE_TO ||
           (text_parse_count(word, &command->number) && command->number - 1 < COMMAND_MAX_ZOOM) ||
           FAIL(error, "'%.80s' is not in, out or a number from 1 to %d", word, COMMAND_MAX_ZOOM);
}

bool parse_speed(struct command *command, struct command_words *words, struct error *error) {
    const double slowest = 0.01;
    const double fastest = 16;
    double *speed = &command->speed;
    return parse_step(command, words) ||
           (text_parse_decimal(words->word, speed) &&
            (*speed == 0 || (*speed >= slowest && *speed <= fastest))) ||
           FAIL(error, "'%.80s' is not 0, or a number from %g to %g", words->word, slowest,
                fastest);
}

bool parse_pixel(struct command *command, struct command_words *words, struct error *error) {
    static const struct {
        const char *name;
        int x;
        int y;
    } steps[] = {{"here", 0, 0}, {"left", -1, 0}, {"right", 1, 0}, {"up", 0, -1}, {"down", 0, 1}};
    words_next(words);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (text_equals_in_any_case(words->word, steps[i].name)) {
            command->x = steps[i].x;
            command->y = steps[i].y;
            return true;
        }
    }
    uint64_t x = 0;
    uint64_t y = 0;
    if (!text_parse_count(words->word, &x) || x > INT_MAX ||
        !text_parse_count(words_next(words), &y) || y > INT_MAX) {
        return FAIL(error, "'%.80s' is not a pixel's place, counted from 0", words->word);
    }
    command->movement = MOVE_TO;
    command->x = (int)x;
    command->y = (int)y;
    return true;
}

static bool parse_sources(struct command *command, struct command_words *words,
                          struct error *error) {
    struct shader_sources sources = {0};
    bool is_parsed =
        parse_data(command, words, error) && shader_sources_decode(&sources, command->text, error);
    shader_sources_finish(&sources);
    return is_parsed;
}

bool parse_shader(struct command *command, struct command_words *words, struct error *error) {
    static const char *const names[] = {"save", "load", "reset", "set"};
    static const struct choices choices = CHOICES("action", names);
    if (!choices_find(&choices, words_next(words), &command->choice, error)) {
        return false;
    }
    if (command->choice == SHADER_SET) {
        return parse_sources(command, words, error);
    }
    return command->choice == SHADER_RESET ||
           (words_at_end(words) ? FAIL(error, "the folder is missing")
                                : parse_optional_path(command, words, error));
}

bool parse_order(struct command *command, struct command_words *words, struct error *error) {
    return parse_name_or_step(command, words, &call_order_choices, error);
}

bool parse_console(struct command *command, struct command_words *words, struct error *error) {
    static const char *const names[] = {"clear", "each-frame", "stop", "save", "select"};
    static const struct choices choices = CHOICES("action", names);
    if (!choices_find(&choices, words_next(words), &command->choice, error)) {
        return false;
    }
    if (command->choice == CONSOLE_SELECT) {
        return text_parse_count(words_next(words), &command->number) ||
               FAIL(error, "'%.80s' is not a message's number, or 0 for none", words->word);
    }
    argument_parser *parse = command->choice == CONSOLE_SAVE ? parse_path : parse_switch;
    return command->choice == CONSOLE_CLEAR || parse(command, words, error);
}

bool parse_filter(struct command *command, struct command_words *words, struct error *error) {
    if (!parse_name_or_step(command, words, &message_kind_choices, error)) {
        return false;
    }
    command->choice = (int)command->number;
    return command->movement != MOVE_TO || parse_switch(command, words, error);
}

static bool parse_text(struct command *command, struct command_words *words, const char *noun,
                       struct error *error) {
    return take_rest(words, noun, MARK_MAX_BYTES, error) &&
           ((command->text = strdup(words->word)) || FAIL(error, "out of memory"));
}

bool parse_mark(struct command *command, struct command_words *words, struct error *error) {
    return parse_text(command, words, "text", error);
}

bool parse_record(struct command *command, struct command_words *words, struct error *error) {
    static const char *const names[] = {
        [SWITCH_ON] = "start", [SWITCH_OFF] = "stop", [SWITCH_TOGGLE] = "toggle"};
    static const struct choices choices = CHOICES("action", names);
    int index = 0;
    bool found = choices_find(&choices, words_next(words), &index, error);
    command->switching = (enum switching)index;
    return found && (index == SWITCH_OFF || parse_path(command, words, error));
}

bool parse_trigger(struct command *command, struct command_words *words, struct error *error) {
    struct trigger trigger;
    return parse_text(command, words, "condition", error) &&
           trigger_parse(&trigger, command->text, error);
}

bool parse_freeze(struct command *command, struct command_words *words, struct error *error) {
    if (words_at_end(words)) {
        return true;
    }
    if (text_equals_in_any_case(words_next(words), "toggle")) {
        command->switching = SWITCH_TOGGLE;
        return true;
    }
    if (!text_equals_in_any_case(words->word, "when")) {
        return FAIL(error, "unexpected '%.80s'; only 'toggle' or 'when' may follow", words->word);
    }
    struct trigger trigger;
    if (!parse_text(command, words, "condition", error) ||
        !trigger_parse(&trigger, command->text, error)) {
        return false;
    }
    command->choice = FREEZE_WHEN;
    command->switching = trigger.count ? SWITCH_ON : SWITCH_OFF;
    return trigger_check_for_capture(&trigger, error);
}

bool parse_frame_count(struct command *command, struct command_words *words, struct error *error) {
    return words_at_end(words) ||
           (text_parse_count(words_next(words), &command->number) && command->number > 0) ||
           FAIL(error, "'%.80s' is not a number of frames", words->word);
}
