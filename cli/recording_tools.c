/* report, export, diff and check. */
#include "base/file.h"
#include "cli/recording/judge.h"
#include "cli/recording/summary.h"
#include "cli/recording/writers.h"
#include "cli/report/report.h"
#include "cli/tool.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool open_recording(struct recording *recording, const struct tool_arguments *arguments,
                           size_t word, struct error *error) {
    if (!recording_read(recording, arguments->words[word], arguments->selection, error)) {
        return false;
    }
    if (recording->damage.text[0]) {
        log_message("'%s' %s", recording->path, recording->damage.text);
    }
    return recording->frames.count > 0 || recording->profiles.count > 0 ||
           FAIL(error, "'%.400s' holds no frames", recording->path);
}

static bool open_to_judge(struct recording *recording, const struct tool_arguments *arguments,
                          size_t word, struct error *error) {
    if (!open_recording(recording, arguments, word, error)) {
        return false;
    }
    struct error conditions = recording_conditions(recording);
    if (conditions.text[0]) {
        log_message("frames of '%s' ran under conditions that alter their times: %s",
                    recording->path, printable(conditions.text).text);
    }
    return summary_add_stutters(recording) || FAIL(error, "out of memory");
}

static bool check_output(const char *input, const char *output, struct error *error) {
    struct stat from;
    struct stat to;
    if (stat(input, &from) == 0 && stat(output, &to) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino) {
        return FAIL(error, "'%.400s' is the recording itself; give another name", output);
    }
    return strcmp(output, "-") == 0 || file_check_writable(output, error);
}

static bool write_output(const struct recording *recording, recording_writer *write,
                         const char *path, struct error *error) {
    struct file_draft draft = {"standard output"};
    FILE *out = stdout;
    if (strcmp(path, "-") != 0) {
        int fd = file_draft_open(&draft, path);
        out = fd < 0 ? NULL : fdopen(fd, "w");
    }
    int failure = !out ? errno : write(out, recording) ? 0 : ENOMEM;
    if (out && (fflush(out) != 0 || ferror(out))) {
        failure = errno ? errno : EIO;
    }
    if (out && out != stdout && fclose(out) != 0 && !failure) {
        failure = errno;
    }
    return file_draft_finish(&draft, failure, error);
}

static int convert(const struct tool_arguments *arguments, recording_writer *write,
                   const char *path, struct error *error) {
    struct recording recording = {0};
    bool is_done = check_output(arguments->words[0], path, error) &&
                   open_recording(&recording, arguments, 0, error) &&
                   (write != write_report || summary_add_stutters(&recording) ||
                    FAIL(error, "out of memory")) &&
                   write_output(&recording, write, path, error);
    recording_finish(&recording);
    return is_done ? 0 : TOOL_BAD_INPUT;
}

int tool_report(const struct tool_arguments *arguments, struct error *error) {
    if (arguments->output) {
        return convert(arguments, write_report, arguments->output, error);
    }
    const char *input = arguments->words[0];
    const char *dot = strrchr(input, '.');
    char path[PATH_MAX];
    size_t stem = dot && strcmp(dot, ".vhud") == 0 ? (size_t)(dot - input) : strlen(input);
    int status = convert(arguments, write_report,
                         text_format(path, sizeof path, "%.*s.html", (int)stem, input), error);
    if (status == 0) {
        puts(path);
    }
    return status;
}

int tool_export(const struct tool_arguments *arguments, struct error *error) {
    static const struct {
        const char *name;
        recording_writer *write;
    } formats[] = {{"csv", write_csv}, {"mangohud", write_mangohud}, {"perfetto", write_perfetto}};
    static const struct choices choices = CHOICES("format", formats);
    int index;
    if (!choices_find(&choices, arguments->format ? arguments->format : "", &index, error)) {
        return TOOL_BAD_INPUT;
    }
    return convert(arguments, formats[index].write, arguments->output ? arguments->output : "-",
                   error);
}

int tool_diff(const struct tool_arguments *arguments, struct error *error) {
    struct recording before = {0};
    struct recording after = {0};
    bool is_done = open_to_judge(&before, arguments, 0, error) &&
                   open_to_judge(&after, arguments, 1, error) &&
                   (diff_recordings(stdout, &before, &after) || FAIL(error, "out of memory"));
    recording_finish(&before);
    recording_finish(&after);
    return is_done ? 0 : TOOL_BAD_INPUT;
}

int tool_check(const struct tool_arguments *arguments, struct error *error) {
    struct recording recording = {0};
    size_t missed = 0;
    bool is_done = open_to_judge(&recording, arguments, 0, error) &&
                   check_budgets(stdout, &recording, arguments->words + 1, arguments->count - 1,
                                 &missed, error);
    recording_finish(&recording);
    return !is_done ? TOOL_BAD_INPUT : missed ? TOOL_FAILED : 0;
}
