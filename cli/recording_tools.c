/* report, stutters, export, diff and check. */
#include "base/file.h"
#include "base/log.h"
#include "base/number.h"
#include "base/output.h"
#include "cli/recording/check.h"
#include "cli/recording/diff.h"
#include "cli/recording/printing.h"
#include "cli/recording/stutter_list.h"
#include "cli/recording/summary.h"
#include "cli/recording/writers.h"
#include "cli/report/report.h"
#include "cli/tool.h"
#include "viewer/page.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* `allowed` is a mask of allowances. */
static bool open_recording(struct recording *recording, const char *path,
                           struct selection selection, unsigned allowed, struct error *error) {
    if (!recording_read(recording, path, selection, error) ||
        !trust_check(recording, allowed, error)) {
        return false;
    }
    if (recording->is_stale) {
        log_message("'%s' " RECORDING_IS_STALE, recording->path);
    }
    if (recording->damage.text[0]) {
        log_message("'%s' %s", recording->path, printable(recording->damage.text).text);
    }
    return recording->frames.count > 0 || recording->profiles.count > 0 ||
           FAIL(error, "'%.400s' holds no frames", recording->path);
}

static bool open_for_statistics(struct recording *recording, const char *path,
                                struct selection selection, unsigned allowed, struct error *error) {
    if (!open_recording(recording, path, selection, allowed, error)) {
        return false;
    }
    struct error conditions = recording_conditions(recording);
    if (conditions.text[0]) {
        log_message("frames of '%s' ran under conditions that alter their times: %s",
                    recording->path, printable(conditions.text).text);
    }
    return summary_add_stutters(recording) || FAIL(error, "out of memory");
}

static bool use_sysroot(const char *folder, struct error *error) {
    if (!folder) {
        return true;
    }
    struct stat status;
    int failure = stat(folder, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
    if (failure) {
        return FAIL(error, "cannot use '%.400s' as the sysroot: %s", folder, strerror(failure));
    }
    symbols_set_sysroot(folder);
    return true;
}

static void warn_of(const struct module_problems *problems) {
    uint32_t module = 0;
    for (const char *problem; (problem = module_problems_next(problems, &module));) {
        log_message("%s", printable(problem).text);
    }
}

/* After an output that shows them, and has asked for their names. */
static void note_all_problems(struct module_problems *problems, const struct recording *recording) {
    struct sample_buffer buffer = {0};
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        struct stack_samples samples = details_samples(recording, frame, &buffer);
        for (size_t i = 0; i < samples.count; i++) {
            module_problems_note(problems, &samples.items[i].stack);
        }
    }
    ARRAY_FOR_EACH (message, &recording->messages) {
        module_problems_note(problems, &message->stack);
    }
    sample_buffer_finish(&buffer);
}

struct format {
    const char *name;
    recording_writer *write;
    enum output_kind kind;
    bool has_stacks;
    const char *head; /* these go around the recordings, and may be NULL */
    const char *tail;
};

static bool check_output(const char *input, const char *path, enum output_kind kind,
                         struct error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    if (output_is_same_file(input, is_standard ? "/dev/stdout" : path)) {
        return FAIL(error, "'%.400s' is the recording itself; give another name",
                    is_standard ? input : path);
    }
    return is_standard || output_check(path, kind, error);
}

struct conversion {
    const struct format *format;
    struct recording recordings[SIDE_COUNT]; /* only a report takes a second */
    size_t count;
};

/* Returns 0 or an errno value. */
static int write_to(int fd, const struct conversion *conversion) {
    const struct format *format = conversion->format;
    FILE *out = fdopen(dup(fd), "w");
    if (!out) {
        return errno;
    }
    int failure = 0;
    fputs(format->head ? format->head : "", out);
    for (size_t i = 0; !failure && i < conversion->count; i++) {
        failure = format->write(out, &conversion->recordings[i]) ? 0 : ENOMEM;
    }
    fputs(format->tail ? format->tail : "", out);
    if (fflush(out) != 0 || ferror(out)) {
        failure = errno ? errno : EIO;
    }
    return fclose(out) != 0 && !failure ? errno : failure;
}

static bool write_output(const struct conversion *conversion, const char *path,
                         struct error *error) {
    if (strcmp(path, "-") == 0) {
        int failure = write_to(STDOUT_FILENO, conversion);
        return !failure || file_fail_to_write("standard output", failure, error);
    }
    struct output output;
    return output_open_draft(&output, path, conversion->format->kind, error) &&
           output_commit(&output, write_to(output.file.fd, conversion), error);
}

static int convert(const struct tool_arguments *arguments, const struct format *format,
                   const char *path, struct error *error) {
    struct conversion conversion = {format, .count = arguments->count};
    assert(conversion.count <= SIDE_COUNT);
    bool is_done = use_sysroot(arguments->sysroot, error);
    for (size_t i = 0; is_done && i < conversion.count; i++) {
        struct recording *recording = &conversion.recordings[i];
        const char *input = arguments->words[i];
        is_done = check_output(input, path, format->kind, error) &&
                  open_recording(recording, input, arguments->selection, ALLOW_ALL, error) &&
                  (!format->has_stacks || summary_add_stutters(recording) ||
                   FAIL(error, "out of memory"));
    }
    is_done = is_done && write_output(&conversion, path, error);
    struct module_problems problems = {0};
    for (size_t i = 0; i < conversion.count; i++) {
        if (is_done && format->has_stacks) {
            note_all_problems(&problems, &conversion.recordings[i]);
        }
        recording_finish(&conversion.recordings[i]);
    }
    warn_of(&problems);
    return is_done ? 0 : TOOL_BAD_INPUT;
}

static int stem_length(const char *path) {
    const char *dot = strrchr(path, '.');
    return (int)(dot && strcmp(dot, ".vhud") == 0 ? (size_t)(dot - path) : strlen(path));
}

int tool_report(const struct tool_arguments *arguments, struct error *error) {
    static const struct format report = {"report",           write_report_data, OUTPUT_REPORT,
                                         .has_stacks = true, page_head,         page_tail};
    if (arguments->output) {
        return convert(arguments, &report, arguments->output, error);
    }
    char path[PATH_MAX];
    text_format(path, sizeof path, "%.*s", stem_length(arguments->words[0]), arguments->words[0]);
    if (arguments->count > 1) {
        const char *other = file_name_part(arguments->words[1]);
        text_format_more(path, sizeof path, "-vs-%.*s", stem_length(other), other);
    }
    text_format_more(path, sizeof path, ".html");
    int status = convert(arguments, &report, path, error);
    if (status == 0) {
        puts(path);
    }
    return status;
}

int tool_export(const struct tool_arguments *arguments, struct error *error) {
    static const struct format formats[] = {
        {"csv", write_csv, OUTPUT_CSV_EXPORT},
        {"mangohud", write_mangohud, OUTPUT_MANGOHUD_EXPORT},
        {"perfetto", write_perfetto, OUTPUT_PERFETTO_EXPORT, .has_stacks = true},
    };
    static const struct choices choices = CHOICES("format", formats);
    int index;
    if (!choices_find(&choices, arguments->format ? arguments->format : "", &index, error)) {
        return TOOL_BAD_INPUT;
    }
    return convert(arguments, &formats[index], arguments->output ? arguments->output : "-", error);
}

static bool list_stutters(const struct recording *recording, bool wants_json) {
    struct hitch_reader reader;
    hitches_begin(&reader, recording);
    bool has_memory = wants_json ? stutter_list_print_json(stdout, &reader)
                                 : stutter_list_print_text(stdout, &reader);
    /* So that the warnings come last, where a long list does not bury them. */
    fflush(stdout);
    warn_of(&reader.problems);
    return hitches_finish(&reader) && has_memory;
}

int tool_stutters(const struct tool_arguments *arguments, struct error *error) {
    struct recording recording = {0};
    bool is_done =
        use_sysroot(arguments->sysroot, error) &&
        open_for_statistics(&recording, arguments->words[0], arguments->selection, ALLOW_ALL,
                            error) &&
        (list_stutters(&recording, arguments->wants_json) || FAIL(error, "out of memory"));
    recording_finish(&recording);
    return is_done ? 0 : TOOL_BAD_INPUT;
}

/* Only a gate refuses what is not a whole, plain run. */
static bool open_sides(struct diff *diff, const struct side_paths *paths,
                       const struct tool_arguments *arguments, struct error *error) {
    unsigned allowed = number_known(arguments->fail_over) ? arguments->allowed : ALLOW_ALL;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct runs *runs = &diff->sides[side];
        runs->items = calloc(paths->sides[side].count, sizeof *runs->items);
        if (!runs->items) {
            return FAIL(error, "out of memory");
        }
        ARRAY_FOR_EACH (path, &paths->sides[side]) {
            if (!open_for_statistics(&runs->items[runs->count++], *path, arguments->selection,
                                     allowed, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool print_diff(const struct diff *diff, const struct tool_arguments *arguments) {
    if (!arguments->wants_json) {
        diff_print_text(stdout, diff, arguments->wants_all);
        return true;
    }
    for (size_t i = 0; i < diff->warnings.count; i++) {
        log_message("%s", printable(diff->warnings.items[i].text).text);
    }
    return diff_print_json(stdout, diff, arguments->wants_all);
}

int tool_diff(const struct tool_arguments *arguments, struct error *error) {
    struct side_paths paths = {0};
    struct diff diff = {.limit_percent = arguments->fail_over};
    bool is_done =
        sides_find(&paths, arguments->words, arguments->count, arguments->split, error) &&
        open_sides(&diff, &paths, arguments, error) && diff_compare(&diff, error) &&
        (print_diff(&diff, arguments) || FAIL(error, "out of memory"));
    diff_finish(&diff);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < diff.sides[side].count; i++) {
            recording_finish(&diff.sides[side].items[i]);
        }
        free(diff.sides[side].items);
    }
    sides_finish(&paths);
    return !is_done ? TOOL_BAD_INPUT : diff.has_failed ? TOOL_FAILED : 0;
}

int tool_check(const struct tool_arguments *arguments, struct error *error) {
    struct recording recording = {0};
    struct check check = {&recording, arguments->words + 1, arguments->count - 1,
                          arguments->allowed, arguments->wants_json};
    size_t missed = 0;
    bool is_done = open_for_statistics(&recording, arguments->words[0], arguments->selection,
                                       arguments->allowed, error) &&
                   check_run(stdout, &check, &missed, error);
    recording_finish(&recording);
    return !is_done ? TOOL_BAD_INPUT : missed ? TOOL_FAILED : 0;
}
