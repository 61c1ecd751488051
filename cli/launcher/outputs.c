#include "cli/launcher/outputs.h"

#include "base/file.h"
#include "base/output.h"
#include "profiler/recording/entries.h"

/* Continues enum command_id, since most writers are commands. */
enum {
    WRITER_LOG = COMMAND_COUNT,
    WRITER_RECORD,
    WRITER_TRIGGER,
};

struct planned_output {
    int writer;
    const char *name; /* of the option, setting or command, for messages */
    const char *path;
    enum output_kind kind;
    bool is_certain; /* otherwise it may never be written, and need not be writable yet */
    bool is_bound_to_key;
};

typedef ARRAY(struct planned_output) output_list;

/*
 * A command may write its own file again. Keys may share one, as a person presses them in turn.
 * `save-last` itself refuses the file of --record, and the recording goes on.
 */
static bool may_share(const struct planned_output *earlier, const struct planned_output *later) {
    return earlier->writer == later->writer ||
           (earlier->is_bound_to_key && later->is_bound_to_key && earlier->kind == later->kind) ||
           (earlier->writer == WRITER_RECORD && later->writer == COMMAND_SAVE_LAST);
}

static bool add(output_list *outputs, struct planned_output output, struct error *error) {
    bool is_numbered = output_find_number_mark(output.path) != NULL;
    bool is_usable = is_numbered ? !output.is_certain || file_check_writable(output.path, error)
                     : output.is_certain ? output_check(output.path, output.kind, error)
                                         : output_check_kind(output.path, output.kind, error);
    if (!is_usable) {
        return FAIL(error, "%s: %s", output.name, error->text);
    }
    ARRAY_FOR_EACH (earlier, outputs) {
        if (!is_numbered && !may_share(earlier, &output) &&
            output_is_same_file(earlier->path, output.path)) {
            return FAIL(error, "%s and %s name the same file, '%.400s'; give each its own",
                        output.name, earlier->name, output.path);
        }
    }
    struct planned_output *slot = ARRAY_PUSH(outputs);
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
    case COMMAND_SNAPSHOT:
        return OUTPUT_REPORT;
    default:
        return OUTPUT_JSON;
    }
}

/* Shaders replace no file, and a folder to load them from need not be there until then. */
static bool add_commands(output_list *outputs, const command_list *commands, bool is_bound_to_key,
                         struct error *error) {
    ARRAY_FOR_EACH (command, commands) {
        const char *name = command_types[command->id].name;
        if (command->id == COMMAND_SHADER) {
            if (command->choice == SHADER_SAVE && !is_bound_to_key &&
                !file_check_folder(command->path, error)) {
                return FAIL(error, "%s: %s", name, error->text);
            }
        } else if (command->path) {
            struct planned_output output = {
                .writer = (int)command->id,
                .name = name,
                .path = command->path,
                .kind = kind_of(command),
                .is_certain = !is_bound_to_key,
                .is_bound_to_key = is_bound_to_key,
            };
            if (!add(outputs, output, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_options(output_list *outputs, const struct options *options, struct error *error) {
    struct planned_output log = {WRITER_LOG, "--log", options->log_path, OUTPUT_LOG, true};
    struct planned_output recording = {WRITER_RECORD, "--record", options->record_path,
                                       OUTPUT_RECORDING, true};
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

bool outputs_check(const struct options *options, bool has_trigger, struct error *error) {
    struct planned_output trigger = {WRITER_TRIGGER, "trigger_file", options->settings.trigger_file,
                                     OUTPUT_RECORDING, has_trigger};
    output_list outputs = {0};
    command_list keys = {0};
    bool is_valid =
        add_options(&outputs, options, error) && add(&outputs, trigger, error) &&
        parse_keys(options, &keys, error) &&
        (add_commands(&outputs, &keys, true, error) || FAIL(error, "bind: %s", error->text));
    command_list_finish(&keys);
    ARRAY_FINISH(&outputs);
    return is_valid;
}

void outputs_mark_stale(const struct options *options) {
    struct text block = entries_make_stale_block();
    if (options->record_path) {
        output_amend(options->record_path, OUTPUT_RECORDING, &block);
    }
    ARRAY_FOR_EACH (scheduled, &options->script) {
        ARRAY_FOR_EACH (command, &scheduled->commands) {
            if (command->path && kind_of(command) == OUTPUT_RECORDING) {
                output_amend(command->path, OUTPUT_RECORDING, &block);
            }
        }
    }
    text_finish(&block);
}
