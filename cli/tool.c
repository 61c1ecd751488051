#include "cli/tool.h"

#include "base/choice.h"
#include "base/log.h"
#include "cli/recording/judge.h"

#include <errno.h>
#include <string.h>

const struct tool tools[] = {
    {"ctl", "[--pid PID] COMMAND...", "send commands to a running overlay", tool_ctl, TAKES_PID, 1,
     SIZE_MAX},
    {"list", "", "list the running overlays", tool_list},
    {"report", "FILE.vhud [-o FILE.html]", "make an interactive report", tool_report,
     TAKES_OUTPUT | TAKES_SELECTION, 1, 1},
    {"export", "FILE.vhud --format csv|mangohud|perfetto [-o FILE]", "convert a recording",
     tool_export, TAKES_OUTPUT | TAKES_FORMAT | TAKES_SELECTION, 1, 1},
    {"diff", "A.vhud B.vhud", "say which changes exceed the noise", tool_diff, TAKES_SELECTION, 2,
     2},
    {"check", "FILE.vhud 'frame_ms.p99 < 16.7' ...", "exit 1 when a budget is missed", tool_check,
     TAKES_SELECTION, 2, SIZE_MAX},
};
const size_t tool_count = COUNT_OF(tools);

#define FIELD(name) offsetof(struct tool_arguments, name)

static const struct option {
    const char *name;
    enum tool_option kind;
    size_t offset;
} options[] = {
    {"-o", TAKES_OUTPUT, FIELD(output)},
    {"--output", TAKES_OUTPUT, FIELD(output)},
    {"--format", TAKES_FORMAT, FIELD(format)},
    {"--from", TAKES_SELECTION, FIELD(selection.from)},
    {"--to", TAKES_SELECTION, FIELD(selection.to)},
    {"--surface", TAKES_SELECTION, FIELD(selection.surface)},
    {"--pid", TAKES_PID, FIELD(pid)},
};

static bool parse_option(const struct tool *tool, char ***next, struct tool_arguments *arguments,
                         struct error *error) {
    const char *word = *(*next)++;
    size_t length = strcspn(word, "=");
    const struct option *option = options;
    const struct option *end = options + COUNT_OF(options);
    while (option < end && !((option->kind & tool->options) && strlen(option->name) == length &&
                             strncmp(option->name, word, length) == 0)) {
        option++;
    }
    if (option == end) {
        return FAIL(error, "unknown option '%.80s'", word);
    }
    const char *value = word[length] ? word + length + 1 : *(*next)++;
    void *field = (char *)arguments + option->offset;
    if (!value || !*value) {
        return FAIL(error, "%s needs a value", option->name);
    }
    if (option->kind & (TAKES_OUTPUT | TAKES_FORMAT)) {
        *(const char **)field = value;
        return true;
    }
    return (text_parse_count(value, field) && *(uint64_t *)field > 0) ||
           FAIL(error, "%s takes a number from 1, not '%.80s'", option->name, value);
}

static bool parse(const struct tool *tool, struct tool_arguments *arguments, bool *wants_help,
                  struct error *error) {
    bool takes_options = true;
    for (char **next = arguments->words; *next && !*wants_help;) {
        if (!takes_options || **next != '-') {
            arguments->words[arguments->count++] = *next++;
            takes_options &= !(tool->options & TAKES_PID);
        } else if (strcmp(*next, "--") == 0) {
            takes_options = false;
            next++;
        } else if (strcmp(*next, "--help") == 0 || strcmp(*next, "-h") == 0) {
            *wants_help = true;
        } else if (!parse_option(tool, &next, arguments, error)) {
            return false;
        }
    }
    if (arguments->count > tool->max_words) {
        return FAIL(error, "unexpected '%.80s'", arguments->words[tool->max_words]);
    }
    return *wants_help || arguments->count >= tool->fewest_words ||
           FAIL(error, "an argument is missing");
}

int tool_run(const struct tool *tool, char **words) {
    struct tool_arguments arguments = {.words = words};
    struct error error = {""};
    bool wants_help = false;
    char usage[160];
    text_format(
        usage, sizeof usage, "vhud %s%s%s%s", tool->name, *tool->usage ? " " : "", tool->usage,
        tool->options & TAKES_SELECTION ? " [--from FRAME] [--to FRAME] [--surface N]" : "");
    if (!parse(tool, &arguments, &wants_help, &error)) {
        log_message("%s: %s. Usage: %s", tool->name, error.text, usage);
        return TOOL_BAD_INPUT;
    }
    if (wants_help) {
        printf("Usage: %s\nTo %s. vhud --help lists the commands and counters.\n", usage,
               tool->help);
        return 0;
    }
    int status = tool->run(&arguments, &error);
    if (fflush(stdout) != 0 && !error.text[0]) {
        error_format(&error, "cannot write the output: %s", strerror(errno));
        status = TOOL_BAD_INPUT;
    }
    if (error.text[0]) {
        log_message("%s: %s", tool->name, printable(error.text).text);
    }
    return status;
}
