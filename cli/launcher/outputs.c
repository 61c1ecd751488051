#include "cli/launcher/outputs.h"

#include "base/file.h"
#include "base/output.h"
#include "inject/launch/handover.h"

#include <errno.h>
#include <string.h>

struct planned {
    const char *writer; /* the option, setting or command */
    const char *path;
    enum output_kind kind;
    bool is_due;  /* else it may never be written, and need not be writable yet */
    bool is_keys; /* a key's */
};

typedef ARRAY(struct planned) plan;

/*
 * A command may write its own file again. Keys may share one, as a person presses them in turn.
 * `save-last` itself refuses the file of --record, and the recording goes on.
 */
static bool may_share(const struct planned *earlier, const struct planned *later) {
    return strcmp(earlier->writer, later->writer) == 0 ||
           (earlier->is_keys && later->is_keys && earlier->kind == later->kind) ||
           (strcmp(earlier->writer, "--record") == 0 && strcmp(later->writer, "save-last") == 0);
}

static bool add(plan *outputs, struct planned output, struct error *error) {
    bool is_numbered = output_find_number_mark(output.path) != NULL;
    bool is_usable = is_numbered     ? !output.is_due || file_check_writable(output.path, error)
                     : output.is_due ? output_check(output.path, output.kind, error)
                                     : output_check_kind(output.path, output.kind, error);
    if (!is_usable) {
        return FAIL(error, "%s: %s", output.writer, error->text);
    }
    ARRAY_FOR_EACH (earlier, outputs) {
        if (!is_numbered && !may_share(earlier, &output) &&
            output_is_same_file(earlier->path, output.path)) {
            return FAIL(error, "%s and %s name the same file, '%.400s'; give each its own",
                        output.writer, earlier->writer, output.path);
        }
    }
    struct planned *slot = ARRAY_PUSH(outputs);
    if (slot) {
        *slot = output;
    }
    return slot || FAIL(error, "out of memory");
}

static enum output_kind kind_of(const struct command *command) {
    switch (command->id) {
    case COMMAND_SCREENSHOT:
    case COMMAND_TARGET:
    case COMMAND_PICTURE:
        return OUTPUT_PNG;
    case COMMAND_RECORD:
    case COMMAND_SAVE_LAST:
        return OUTPUT_RECORDING;
    default:
        return OUTPUT_JSON;
    }
}

/* Shaders replace no file, and a folder to load them from need not be there until then. */
static bool add_commands(plan *outputs, const command_list *commands, bool is_keys,
                         struct error *error) {
    ARRAY_FOR_EACH (command, commands) {
        const char *name = command_types[command->id].name;
        if (command->id == COMMAND_SHADER) {
            if (command->choice == SHADER_SAVE && !is_keys &&
                !file_check_folder(command->path, error)) {
                return FAIL(error, "%s: %s", name, error->text);
            }
        } else if (command->path &&
                   !add(outputs,
                        (struct planned){name, command->path, kind_of(command), !is_keys, is_keys},
                        error)) {
            return false;
        }
    }
    return true;
}

static bool add_options(plan *outputs, const struct options *options, struct error *error) {
    struct planned log = {"--log", options->log_path, OUTPUT_LOG, true};
    struct planned recording = {"--record", options->record_path, OUTPUT_RECORDING, true};
    bool is_valid = (!log.path || add(outputs, log, error)) &&
                    (!recording.path || add(outputs, recording, error));
    ARRAY_FOR_EACH (scheduled, &options->script) {
        is_valid = is_valid && add_commands(outputs, &scheduled->commands, false, error);
    }
    return is_valid;
}

static bool parse_keys(const struct options *options, command_list *commands, struct error *error) {
    const struct key_settings *keys = &options->settings.keys;
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < keys->script_count; i++) {
        is_valid =
            command_list_parse(commands, keys->scripts[i].commands, options->directory, error);
    }
    return is_valid;
}

bool outputs_check(const struct options *given, const char *app, struct error *error) {
    /* A setting may be for one program alone, which the parser takes to be this one. */
    static struct options options;
    char *own_name = program_invocation_short_name;
    program_invocation_short_name = (char *)file_name_part(app);
    handover_receive(&options);
    program_invocation_short_name = own_name;

    struct planned trigger = {"trigger_file", options.settings.trigger_file, OUTPUT_RECORDING,
                              given->settings.trigger.count > 0};
    plan outputs = {0};
    command_list keys = {0};
    bool is_valid =
        add_options(&outputs, &options, error) && add(&outputs, trigger, error) &&
        parse_keys(&options, &keys, error) &&
        (add_commands(&outputs, &keys, true, error) || FAIL(error, "bind: %s", error->text));
    command_list_finish(&keys);
    ARRAY_FINISH(&outputs);
    options_finish(&options);
    return is_valid;
}
