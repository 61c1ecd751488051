/* report, export, diff and check. */
#include "base/file.h"
#include "base/log.h"
#include "base/output.h"
#include "cli/recording/compare.h"
#include "cli/recording/summary.h"
#include "cli/recording/writers.h"
#include "cli/report/report.h"
#include "cli/tool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* `allowed` is a mask of allowances. */
static bool open_recording(struct recording *recording, const struct tool_arguments *arguments,
                           size_t word, unsigned allowed, struct error *error) {
    if (!recording_read(recording, arguments->words[word], arguments->selection, error) ||
        !check_is_trusted(recording, allowed, error)) {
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

static bool open_for_statistics(struct recording *recording, const struct tool_arguments *arguments,
                                size_t word, unsigned allowed, struct error *error) {
    if (!open_recording(recording, arguments, word, allowed, error)) {
        return false;
    }
    struct error conditions = recording_conditions(recording);
    if (conditions.text[0]) {
        log_message("frames of '%s' ran under conditions that alter their times: %s",
                    recording->path, printable(conditions.text).text);
    }
    return summary_add_stutters(recording) || FAIL(error, "out of memory");
}

struct format {
    const char *name;
    recording_writer *write;
    enum output_kind kind;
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

/* Returns 0 or an errno value. */
static int write_to(int fd, const struct recording *recording, recording_writer *write) {
    FILE *out = fdopen(dup(fd), "w");
    if (!out) {
        return errno;
    }
    int failure = write(out, recording) ? 0 : ENOMEM;
    if (fflush(out) != 0 || ferror(out)) {
        failure = errno ? errno : EIO;
    }
    return fclose(out) != 0 && !failure ? errno : failure;
}

static bool write_output(const struct recording *recording, const struct format *format,
                         const char *path, struct error *error) {
    if (strcmp(path, "-") == 0) {
        int failure = write_to(STDOUT_FILENO, recording, format->write);
        return !failure || file_fail_to_write("standard output", failure, error);
    }
    struct output output;
    return output_open_draft(&output, path, format->kind, error) &&
           output_commit(&output, write_to(output.file.fd, recording, format->write), error);
}

static int convert(const struct tool_arguments *arguments, const struct format *format,
                   const char *path, struct error *error) {
    struct recording recording = {0};
    bool is_done = check_output(arguments->words[0], path, format->kind, error) &&
                   open_recording(&recording, arguments, 0, ALLOW_ALL, error) &&
                   (format->kind != OUTPUT_REPORT || summary_add_stutters(&recording) ||
                    FAIL(error, "out of memory")) &&
                   write_output(&recording, format, path, error);
    recording_finish(&recording);
    return is_done ? 0 : TOOL_BAD_INPUT;
}

int tool_report(const struct tool_arguments *arguments, struct error *error) {
    static const struct format report = {"report", write_report, OUTPUT_REPORT};
    if (arguments->output) {
        return convert(arguments, &report, arguments->output, error);
    }
    const char *input = arguments->words[0];
    const char *dot = strrchr(input, '.');
    char path[PATH_MAX];
    size_t stem = dot && strcmp(dot, ".vhud") == 0 ? (size_t)(dot - input) : strlen(input);
    int status = convert(arguments, &report,
                         text_format(path, sizeof path, "%.*s.html", (int)stem, input), error);
    if (status == 0) {
        puts(path);
    }
    return status;
}

int tool_export(const struct tool_arguments *arguments, struct error *error) {
    static const struct format formats[] = {
        {"csv", write_csv, OUTPUT_CSV_EXPORT},
        {"mangohud", write_mangohud, OUTPUT_MANGOHUD_EXPORT},
        {"perfetto", write_perfetto, OUTPUT_PERFETTO_EXPORT},
    };
    static const struct choices choices = CHOICES("format", formats);
    int index;
    if (!choices_find(&choices, arguments->format ? arguments->format : "", &index, error)) {
        return TOOL_BAD_INPUT;
    }
    return convert(arguments, &formats[index], arguments->output ? arguments->output : "-", error);
}

int tool_diff(const struct tool_arguments *arguments, struct error *error) {
    struct recording before = {0};
    struct recording after = {0};
    bool is_done = open_for_statistics(&before, arguments, 0, ALLOW_ALL, error) &&
                   open_for_statistics(&after, arguments, 1, ALLOW_ALL, error) &&
                   (diff_recordings(stdout, &before, &after) || FAIL(error, "out of memory"));
    recording_finish(&before);
    recording_finish(&after);
    return is_done ? 0 : TOOL_BAD_INPUT;
}

int tool_check(const struct tool_arguments *arguments, struct error *error) {
    struct recording recording = {0};
    size_t missed = 0;
    bool is_done = open_for_statistics(&recording, arguments, 0, arguments->allowed, error) &&
                   check_budgets(stdout, &recording, arguments->words + 1, arguments->count - 1,
                                 arguments->allowed, &missed, error);
    recording_finish(&recording);
    return !is_done ? TOOL_BAD_INPUT : missed ? TOOL_FAILED : 0;
}
