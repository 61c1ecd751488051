#include "inject/launch/options.h"

#include "base/file.h"
#include "profiler/experiments.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool parse_mode(struct options *options, const char *value, struct error *error) {
    return choices_find(&mode_choices, value, &options->settings.mode, error);
}

static bool parse_frame_number(const char *text, uint64_t *frame, struct error *error) {
    return (text_parse_count(text, frame) && *frame > 0) ||
           FAIL(error, "'%.80s' is not a frame number; frames count from 1", text);
}

static bool parse_at(struct options *options, const char *value, struct error *error) {
    const char *colon = strchr(value, ':');
    if (!colon) {
        return FAIL(error, "'%.80s' has no frame number; write N:'COMMAND; COMMAND'", value);
    }
    char number[96];
    uint64_t frame;
    text_format(number, sizeof number, "%.*s", (int)(colon - value), value);
    if (!parse_frame_number(number, &frame, error)) {
        return false;
    }
    struct scheduled *slot = ARRAY_PUSH(&options->script);
    if (!slot) {
        return FAIL(error, "out of memory");
    }
    for (; slot > options->script.items && slot[-1].frame > frame; slot--) {
        *slot = slot[-1];
    }
    *slot = (struct scheduled){frame};
    return command_list_parse(&slot->commands, colon + 1, options->directory, error);
}

static bool parse_frames(struct options *options, const char *value, struct error *error) {
    return parse_frame_number(value, &options->frames, error);
}

static bool parse_file(const struct options *options, const char *value, char **path,
                       struct error *error) {
    if (!*value) {
        return FAIL(error, "the file name is empty");
    }
    free(*path);
    *path = file_absolute_path(options->directory, value);
    return *path || FAIL(error, "out of memory");
}

static bool parse_log(struct options *options, const char *value, struct error *error) {
    return parse_file(options, value, &options->log_path, error);
}

static bool parse_record(struct options *options, const char *value, struct error *error) {
    return parse_file(options, value, &options->record_path, error);
}

static bool parse_record_frames(struct options *options, const char *value, struct error *error) {
    const char *dash = strchr(value, '-');
    if (!dash) {
        return FAIL(error, "'%.80s' is not a range; write FIRST-LAST, FIRST- or -LAST", value);
    }
    char first[96];
    text_format(first, sizeof first, "%.*s", (int)(dash - value), value);
    options->record_to = 0;
    return parse_frame_number(*first ? first : "1", &options->record_from, error) &&
           (!dash[1] || (parse_frame_number(dash + 1, &options->record_to, error) &&
                         (options->record_to >= options->record_from ||
                          FAIL(error, "'%.80s' ends before it starts", value))));
}

static bool parse_config(struct options *options, const char *value, struct error *error) {
    return parse_file(options, value, &options->config_path, error);
}

static bool parse_experiment(struct options *options, const char *value, struct error *error) {
    int id;
    if (!choices_find(&experiment_choices, value, &id, error)) {
        return false;
    }
    options->experiments |= EXPERIMENT_BIT(id);
    return true;
}

static bool parse_frame_end(struct options *options, const char *value, struct error *error) {
    static const char *const names[] = {"swap", "finish", "flush", "clear"};
    static const struct choices choices = CHOICES("frame end", names);
    int index = 0;
    bool found = choices_find(&choices, value, &index, error);
    options->frame_end = (enum frame_end)index;
    return found;
}

/* A setting for another program is checked, and then discarded. */
static bool parse_set(struct options *options, const char *value, struct error *error) {
    const char *colon = memrchr(value, ':', strcspn(value, "="));
    char app[NAME_MAX];
    text_format(app, sizeof app, "%.*s", colon ? (int)(colon - value) : 0, value);
    struct settings *others = NULL;
    if (colon && !text_equals_in_any_case(app, program_invocation_short_name) &&
        !(others = calloc(1, sizeof *others))) {
        return FAIL(error, "out of memory");
    }
    bool is_valid = settings_assign(others ? others : &options->settings, colon ? colon + 1 : value,
                                    options->directory, error);
    free(others);
    return is_valid;
}

static bool parse_help(struct options *options, const char *value, struct error *error) {
    (void)value;
    (void)error;
    options->wants_help = true;
    return true;
}

static bool parse_version(struct options *options, const char *value, struct error *error) {
    (void)value;
    (void)error;
    options->wants_version = true;
    return true;
}

const struct option_type option_types[] = {
    {"--mode", "MODE", "the screen to start on", parse_mode},
    {"--at", "N:'CMD; CMD'", "run commands at frame N; repeatable", parse_at},
    {"--frames", "N", "quit once frame N is presented", parse_frames},
    {"--log", "FILE.csv", "write one row a frame", parse_log},
    {"--record", "FILE.vhud", "record, for report, export, diff and check", parse_record},
    {"--record-frames", "FIRST-LAST", "record only these frames", parse_record_frames},
    {"--experiment", "NAME", "on from the first frame; repeatable", parse_experiment},
    {"--frame-end", "swap|finish|flush|clear", "what ends a frame, for apps that never swap",
     parse_frame_end},
    {"--config", "FILE", "read the settings from this file, not the usual one", parse_config},
    {"--set", "[APP:]KEY=VALUE", "change a setting; repeatable", parse_set},
    {"--help", NULL, "show this help", parse_help},
    {"--version", NULL, "show the version", parse_version},
};
const size_t option_type_count = COUNT_OF(option_types);

static bool parse_option(struct options *options, char *const *arguments, struct error *error) {
    static const struct choices choices = CHOICES("option", option_types);
    const char *argument = arguments[options->argument_count++];
    argument = strcmp(argument, "-h") == 0 ? "--help" : argument;
    size_t name_length = strcspn(argument, "=");
    char name[96];
    int index;
    text_format(name, sizeof name, "%.*s", (int)name_length, argument);
    if (!choices_find(&choices, name, &index, error)) {
        return false;
    }
    const struct option_type *type = &option_types[index];
    const char *value = argument[name_length] ? argument + name_length + 1 : NULL;
    if (value && !type->argument) {
        return FAIL(error, "%s takes no value", name);
    }
    if (!value && type->argument) {
        value = arguments[options->argument_count];
        if (!value) {
            return FAIL(error, "%s needs a value: %s %s", name, name, type->argument);
        }
        options->argument_count++;
    }
    return type->parse(options, value, error) || FAIL(error, "%s: %s", name, error->text);
}

bool options_parse(struct options *options, char *const *arguments, const char *directory,
                   struct error *error) {
    *options = (struct options){.directory = directory};
    settings_init(&options->settings, directory);
    const char *next;
    bool is_valid = true;
    while ((next = arguments[options->argument_count]) && next[0] == '-') {
        if (strcmp(next, "--") == 0) {
            options->argument_count++;
            break;
        }
        struct error later;
        is_valid = parse_option(options, arguments, is_valid ? error : &later) && is_valid;
    }
    return is_valid;
}

bool options_ask_for_output(const struct options *options) {
    ARRAY_FOR_EACH (scheduled, &options->script) {
        ARRAY_FOR_EACH (command, &scheduled->commands) {
            if (command_writes_file(command)) {
                return true;
            }
        }
    }
    return options->log_path || options->record_path;
}

void options_finish(struct options *options) {
    ARRAY_FOR_EACH (scheduled, &options->script) {
        command_list_finish(&scheduled->commands);
    }
    ARRAY_FINISH(&options->script);
    free(options->log_path);
    free(options->record_path);
    free(options->config_path);
    options->record_path = NULL;
    options->log_path = NULL;
    options->config_path = NULL;
}
