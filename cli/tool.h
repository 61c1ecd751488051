/* The subcommands, such as `vhud report`, and their arguments. */
#pragma once

#include "cli/recording/recording.h"

enum {
    TOOL_FAILED = 1,
    TOOL_BAD_INPUT = 2,
};

enum tool_option {
    TAKES_OUTPUT = 1 << 0,
    TAKES_FORMAT = 1 << 1,
    TAKES_SELECTION = 1 << 2,
    TAKES_PID = 1 << 3, /* and no option after the first operand, which starts the commands */
    TAKES_ALLOWANCES = 1 << 4,
    TAKES_JSON = 1 << 5,
    TAKES_SYSROOT = 1 << 6,
    TAKES_SIDES = 1 << 7,
    TAKES_DIFF_OPTIONS = 1 << 8,
    TAKES_SERVER_OPTIONS = 1 << 9,
};

struct tool_arguments {
    const char *output; /* these are NULL if they were not given */
    const char *format;
    const char *sysroot;
    const char *destination;
    const char *remote_path;
    struct selection selection;
    uint64_t pid;
    uint64_t port;
    unsigned allowed; /* enum allowance */
    bool wants_json;
    bool wants_all;
    double fail_over; /* in percent; UNKNOWN if it was not given */
    char **words;     /* the operands */
    size_t count;
    size_t split; /* how many of them came before --vs; 0 without it */
};

/* Returns the exit status. The caller prints `error` if it has been set. */
typedef int tool_function(const struct tool_arguments *arguments, struct error *error);

struct tool {
    const char *name;
    const char *usage;
    const char *help;
    tool_function *run;
    unsigned options;
    size_t min_words;
    size_t max_words;
};

extern const struct tool tools[];
extern const size_t tool_count;

/* `argv` starts with the tool's name, and is reordered. Returns the exit status. */
int tool_run(const struct tool *tool, int argc, char **argv);

/* In recording_tools.c */
tool_function tool_report;
tool_function tool_export;
tool_function tool_stutters;
tool_function tool_diff;
tool_function tool_check;

/* In remote_tools.c */
tool_function tool_ctl;
tool_function tool_list;

/* In serve_tool.c */
tool_function tool_serve;
