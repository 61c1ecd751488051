/* The command line. The launcher checks it, and the library parses it again inside the app. */
#pragma once

#include "hud/command.h"
#include "hud/view.h"
#include "inject/launch/settings.h"

struct scheduled {
    uint64_t frame;
    command_list commands;
};

enum frame_end {
    FRAME_END_SWAP,
    FRAME_END_FINISH,
    FRAME_END_FLUSH,
    FRAME_END_CLEAR,
};

struct options {
    const char *directory; /* where relative paths start */
    enum frame_end frame_end;
    unsigned experiments;
    uint64_t frames; /* 0 for no limit */
    char *log_path;
    char *record_path;
    uint64_t record_from; /* 0 where no range was given */
    uint64_t record_to;   /* 0 for no limit */
    char *config_path;
    ARRAY(struct scheduled) script; /* sorted by frame, and else in the order given */
    struct settings settings;
    bool wants_help;
    bool wants_version;
    int argument_count; /* how many arguments were vhud's own */
};

struct option_type {
    const char *name;
    const char *argument; /* NULL for none */
    const char *help;
    bool (*parse)(struct options *options, const char *value, struct error *error);
};

extern const struct option_type option_types[];
extern const size_t option_type_count;

/*
 * Reads up to the first argument that is not an option, even past a wrong one, so that the outputs
 * are known. Call options_finish either way.
 */
bool options_parse(struct options *options, char *const *arguments, const char *directory,
                   struct error *error);
void options_finish(struct options *options);

/* Whether they name a file that every run must write. */
bool options_ask_for_output(const struct options *options);
