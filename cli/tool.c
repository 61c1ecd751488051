#include "cli/tool.h"

#include "base/choice.h"
#include "base/log.h"
#include "base/number.h"
#include "cli/recording/printing.h"
#include "cli/recording/sides.h"
#include "cli/recording/trust.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const struct tool tools[] = {
    {"ctl", "[--pid PID] COMMAND...", "send commands to a running overlay", tool_ctl, TAKES_PID, 1,
     SIZE_MAX},
    {"list", "", "list the running overlays", tool_list},
    {"serve", "[--pid PID] [--ssh DESTINATION] [--remote-path VHUD] [--port N]",
     "watch and debug running apps in a browser", tool_serve, TAKES_PID | TAKES_SERVER_OPTIONS},
    {"report", "FILE.vhud [--vs B.vhud] [-o FILE.html]", "make an interactive report", tool_report,
     TAKES_OUTPUT | TAKES_SIDES | TAKES_SELECTION | TAKES_SYSROOT, 1, SIDE_COUNT},
    {"stutters", "FILE.vhud [--json]", "list each hitch, with its cause and stack", tool_stutters,
     TAKES_JSON | TAKES_SELECTION | TAKES_SYSROOT, 1, 1},
    {"export", "FILE.vhud --format csv|mangohud|perfetto [-o FILE]", "convert a recording",
     tool_export, TAKES_OUTPUT | TAKES_FORMAT | TAKES_SELECTION | TAKES_SYSROOT, 1, 1},
    {"diff", "A.vhud... [--vs] B.vhud... [--json] [--fail-over PERCENT] [--all]",
     "say which changes exceed the noise", tool_diff,
     TAKES_SIDES | TAKES_DIFF_OPTIONS | TAKES_JSON | TAKES_SELECTION | TAKES_ALLOWANCES, 2,
     SIZE_MAX},
    {"check", "FILE.vhud 'frame_ms.p99 < 16.7' ... [--json]", "exit 1 when a budget is missed",
     tool_check, TAKES_JSON | TAKES_SELECTION | TAKES_ALLOWANCES, 2, SIZE_MAX},
};
const size_t tool_count = COUNT_OF(tools);

/* What getopt_long returns for an operand, and for the options that have no letter. */
enum {
    OPTION_OPERAND = 1,
    OPTION_FORMAT = UCHAR_MAX + 1,
    OPTION_FROM,
    OPTION_TO,
    OPTION_SURFACE,
    OPTION_PID,
    OPTION_JSON,
    OPTION_SYSROOT,
    OPTION_VS,
    OPTION_FAIL_OVER,
    OPTION_ALL,
    OPTION_SSH,
    OPTION_REMOTE_PATH,
    OPTION_PORT,
    OPTION_ALLOW = 1 << 10, /* with an allowance in its low bits */
};

static const struct {
    unsigned needs; /* enum tool_option */
    struct option option;
} all_options[] = {
    {0, {"help", no_argument, NULL, 'h'}},
    {TAKES_OUTPUT, {"output", required_argument, NULL, 'o'}},
    {TAKES_FORMAT, {"format", required_argument, NULL, OPTION_FORMAT}},
    {TAKES_SELECTION, {"from", required_argument, NULL, OPTION_FROM}},
    {TAKES_SELECTION, {"to", required_argument, NULL, OPTION_TO}},
    {TAKES_SELECTION, {"surface", required_argument, NULL, OPTION_SURFACE}},
    {TAKES_PID, {"pid", required_argument, NULL, OPTION_PID}},
    {TAKES_SERVER_OPTIONS, {"ssh", required_argument, NULL, OPTION_SSH}},
    {TAKES_SERVER_OPTIONS, {"remote-path", required_argument, NULL, OPTION_REMOTE_PATH}},
    {TAKES_SERVER_OPTIONS, {"port", required_argument, NULL, OPTION_PORT}},
    {TAKES_JSON, {"json", no_argument, NULL, OPTION_JSON}},
    {TAKES_SYSROOT, {"sysroot", required_argument, NULL, OPTION_SYSROOT}},
    {TAKES_SIDES, {"vs", no_argument, NULL, OPTION_VS}},
    {TAKES_DIFF_OPTIONS, {"fail-over", required_argument, NULL, OPTION_FAIL_OVER}},
    {TAKES_DIFF_OPTIONS, {"all", no_argument, NULL, OPTION_ALL}},
    {TAKES_ALLOWANCES, {"allow-partial", no_argument, NULL, OPTION_ALLOW | ALLOW_PARTIAL}},
    {TAKES_ALLOWANCES, {"allow-altered", no_argument, NULL, OPTION_ALLOW | ALLOW_ALTERED}},
    {TAKES_ALLOWANCES, {"allow-stale", no_argument, NULL, OPTION_ALLOW | ALLOW_STALE}},
};

static bool parse_number(const char *name, const char *value, uint64_t *number,
                         struct error *error) {
    return (text_parse_count(value, number) && *number > 0) ||
           FAIL(error, "%s takes a number from 1, not '%.80s'", name, value);
}

static bool parse_percent(const char *name, const char *value, double *percent,
                          struct error *error) {
    char number[64];
    size_t length = strlen(value);
    length -= value[length - 1] == '%';
    text_format(number, sizeof number, "%.*s", (int)length, value);
    return (length < sizeof number && text_parse_decimal(number, percent) && *percent >= 0) ||
           FAIL(error, "%s takes a percentage from 0, such as 5 or 2.5, not '%.80s'", name, value);
}

static bool split_sides(struct tool_arguments *arguments, struct error *error) {
    if (arguments->split) {
        return FAIL(error, "there are two sides, so --vs can be given only once");
    }
    arguments->split = arguments->count;
    return arguments->split > 0 || FAIL(error, "A's recordings go before --vs");
}

/* `id` is what getopt_long returned, and `word` is the argument in which it found the option. */
static bool take_option(int id, const char *word, struct tool_arguments *arguments,
                        struct error *error) {
    bool is_long = text_starts_with(word, "--");
    char name[96];
    text_format(name, sizeof name, "%.*s", is_long ? (int)strcspn(word, "=") : 2, word);
    if (id == '?') {
        return is_long && optopt ? FAIL(error, "%s takes no value", name)
                                 : FAIL(error, "unknown option '%.80s'", word);
    }
    if (id & OPTION_ALLOW) {
        arguments->allowed |= (unsigned)id & ALLOW_ALL;
        return true;
    }
    if (id == OPTION_JSON || id == OPTION_ALL) {
        *(id == OPTION_JSON ? &arguments->wants_json : &arguments->wants_all) = true;
        return true;
    }
    if (id == OPTION_VS) {
        return split_sides(arguments, error);
    }
    /* getopt_long leaves the "=" of "-o=FILE" in the value. */
    const char *value = id == ':' ? "" : optarg + text_starts_with(word, "-o=");
    if (!*value) {
        return FAIL(error, "%s needs a value", name);
    }
    switch (id) {
    case 'o':
        arguments->output = value;
        return true;
    case OPTION_FORMAT:
        arguments->format = value;
        return true;
    case OPTION_SYSROOT:
        arguments->sysroot = value;
        return true;
    case OPTION_SSH:
        arguments->destination = value;
        return true;
    case OPTION_REMOTE_PATH:
        arguments->remote_path = value;
        return true;
    case OPTION_PORT:
        return (text_parse_count(value, &arguments->port) && arguments->port <= UINT16_MAX) ||
               FAIL(error, "%s takes a number from 0 to %d, not '%.80s'", name, UINT16_MAX, value);
    case OPTION_FAIL_OVER:
        return parse_percent(name, value, &arguments->fail_over, error);
    case OPTION_FROM:
        return parse_number(name, value, &arguments->selection.from, error);
    case OPTION_TO:
        return parse_number(name, value, &arguments->selection.to, error);
    case OPTION_SURFACE:
        return parse_number(name, value, &arguments->selection.surface, error);
    default:
        assert(id == OPTION_PID);
        return parse_number(name, value, &arguments->pid, error);
    }
}

/* People also write "a1 a2 vs b1 b2". */
static bool is_separator(const struct tool *tool, const char *word) {
    return (tool->options & TAKES_SIDES) && strcmp(word, "vs") == 0 && access(word, F_OK) != 0;
}

static bool check_count(const struct tool *tool, const struct tool_arguments *arguments,
                        struct error *error) {
    if (arguments->count > tool->max_words) {
        return FAIL(error, "unexpected '%.80s'", arguments->words[tool->max_words]);
    }
    if (arguments->split && arguments->split == arguments->count) {
        return FAIL(error, "B's recordings go after --vs");
    }
    return arguments->count >= tool->min_words || FAIL(error, "an argument is missing");
}

static bool parse(const struct tool *tool, int argc, char **argv, struct tool_arguments *arguments,
                  bool *wants_help, struct error *error) {
    struct option options[COUNT_OF(all_options) + 1] = {0};
    for (size_t i = 0, count = 0; i < COUNT_OF(all_options); i++) {
        if (!(all_options[i].needs & ~tool->options)) {
            options[count++] = all_options[i].option;
        }
    }
    /* "+" stops at the first operand. "-" returns each in turn, even under POSIXLY_CORRECT. */
    const char *letters = tool->options & TAKES_PID      ? "+:h"
                          : tool->options & TAKES_OUTPUT ? "-:ho:"
                                                         : "-:h";
    arguments->words = argv + 1;
    for (;;) {
        const char *word = argv[optind];
        int id = getopt_long(argc, argv, letters, options, NULL);
        if (id == -1) {
            break;
        }
        if (id == 'h') {
            *wants_help = true;
            return true;
        }
        id = id == OPTION_OPERAND && is_separator(tool, optarg) ? OPTION_VS : id;
        if (id == OPTION_OPERAND) {
            arguments->words[arguments->count++] = optarg;
        } else if (!take_option(id, word, arguments, error)) {
            return false;
        }
    }
    /* Or "a1 a2 -- b1 b2". */
    if ((tool->options & TAKES_SIDES) && !arguments->split && optind < argc) {
        arguments->split = arguments->count;
    }
    while (optind < argc) {
        arguments->words[arguments->count++] = argv[optind++];
    }
    return check_count(tool, arguments, error);
}

int tool_run(const struct tool *tool, int argc, char **argv) {
    assert(argc > 0 && !argv[argc]);
    struct tool_arguments arguments = {.fail_over = UNKNOWN};
    struct error error = {""};
    bool wants_help = false;
    char usage[256];
    text_format(
        usage, sizeof usage, "vhud %s%s%s%s%s%s", tool->name, *tool->usage ? " " : "", tool->usage,
        tool->options & TAKES_SELECTION ? " [--from FRAME] [--to FRAME] [--surface N]" : "",
        tool->options & TAKES_SYSROOT ? " [--sysroot DIR]" : "",
        tool->options & TAKES_ALLOWANCES ? " [--allow-partial] [--allow-altered] [--allow-stale]"
                                         : "");
    if (!parse(tool, argc, argv, &arguments, &wants_help, &error)) {
        log_message("%s: %s. Usage: %s", tool->name, error.text, usage);
        return TOOL_BAD_INPUT;
    }
    if (wants_help) {
        printf("Usage: %s\nTo %s. vhud --help lists the commands and counters.\n", usage,
               tool->help);
        return 0;
    }
    int status = tool->run(&arguments, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error.text[0]) {
        error_format(&error, "cannot write the output: %s", strerror(errno ? errno : EIO));
        status = TOOL_BAD_INPUT;
    }
    if (error.text[0]) {
        log_message("%s: %s", tool->name, printable(error.text).text);
    }
    return status;
}
