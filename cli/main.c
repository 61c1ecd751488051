/* The vhud command: checks everything that can be checked, then becomes the app. */
#include "base/descriptor.h"
#include "base/file.h"
#include "base/log.h"
#include "cli/doctor/doctor.h"
#include "cli/launcher/config.h"
#include "cli/launcher/outputs.h"
#include "cli/launcher/preflight.h"
#include "cli/launcher/preload.h"
#include "cli/relay/relay.h"
#include "cli/tool.h"
#include "cli/usage.h"
#include "inject/launch/handover.h"
#include "inject/launch/token.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The same as those of env(1). */
enum {
    EXIT_VHUD_FAILED = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

static bool check_script(const struct options *options, struct error *error) {
    ARRAY_FOR_EACH (scheduled, &options->script) {
        if (options->frames && scheduled->frame > options->frames) {
            return FAIL(error, "--at %llu would never run, since --frames is %llu",
                        (unsigned long long)scheduled->frame, (unsigned long long)options->frames);
        }
    }
    return true;
}

static bool check_recording(const struct options *options, struct error *error) {
    const struct settings *settings = &options->settings;
    if (options->record_from && !options->record_path) {
        return FAIL(error, "--record-frames needs --record FILE.vhud");
    }
    if (options->frames && options->record_from > options->frames) {
        return FAIL(error, "--record-frames would never start, since --frames is %llu",
                    (unsigned long long)options->frames);
    }
    if (settings->trigger.count > 0 && settings->flight_seconds == 0) {
        return FAIL(error, "a trigger saves the flight recorder, which flight_seconds=0 turns off");
    }
    return true;
}

/* Checks the options as the app will receive them, with the config file's settings for it. */
static bool check_as_app(const struct options *given, const char *app, struct error *error) {
    /* The parser compares the APP of "--set APP:KEY=VALUE" with the name of this program. */
    static struct options options;
    char *own_name = program_invocation_short_name;
    program_invocation_short_name = (char *)file_name_part(app);
    handover_receive(&options);
    program_invocation_short_name = own_name;

    log_set_level(options.settings.log_level);
    bool is_valid = outputs_check(&options, given->settings.trigger.count > 0, error);
    options_finish(&options);
    return is_valid;
}

static bool prepare(const struct options *options, char *const *arguments, struct error *error) {
    if (!arguments[options->argument_count]) {
        return FAIL(error, "there is no app to run. Usage: " USAGE_LINE "; see vhud --help");
    }
    if (!check_recording(options, error)) {
        return false;
    }
    log_set_level(options->settings.log_level);
    config_word_list words = {0};
    bool is_ready =
        config_read(options->config_path, arguments[options->argument_count], &words, error) &&
        check_script(options, error) && preload_library(error) &&
        handover_send(options, words.items, words.count, arguments, error);
    config_finish(&words);
    /* If there is no such app, that is the mistake to report, and execvp will find it. */
    const char *app = arguments[options->argument_count];
    return is_ready && (!preflight_app_exists(app) || check_as_app(options, app, error));
}

static int exec_app(const struct options *options, char *const *app) {
    preflight_warn(app[0]);
    launch_token_issue(options);
    log_debug(LOG_VHUD, "running '%s' with LD_PRELOAD=%s", app[0], getenv("LD_PRELOAD"));
    descriptor_make_room();
    execvp(app[0], app);
    int failure = errno;
    launch_token_take(options);
    bool is_only_here = failure == ENOENT && !strchr(app[0], '/') && access(app[0], X_OK) == 0;
    if (is_only_here) {
        log_message("cannot run '%s': it is not on PATH; try ./%s", app[0], app[0]);
    } else {
        log_message("cannot run '%s': %s", app[0], strerror(failure));
    }
    return failure == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static int launch(struct options *options, char *const *arguments, const char *directory) {
    struct error error;
    bool is_valid = options_parse(options, arguments, directory, &error);
    if (is_valid && options->wants_help) {
        usage_print();
        return 0;
    }
    if (is_valid && options->wants_version) {
        puts("vhud " VHUD_VERSION);
        return 0;
    }
    outputs_mark_stale(options);
    if (!is_valid || !prepare(options, arguments, &error)) {
        log_message("%s", error.text);
        return EXIT_VHUD_FAILED;
    }
    return exec_app(options, arguments + options->argument_count);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "doctor") == 0) {
        if (argc > 2) {
            log_message("doctor takes no arguments; to run an app of that name: vhud -- doctor");
            return EXIT_VHUD_FAILED;
        }
        return doctor_run();
    }
    if (argc > 1 && strcmp(argv[1], "relay") == 0) {
        return relay_run(argc - 1, argv + 1);
    }
    for (size_t i = 0; argc > 1 && i < tool_count; i++) {
        if (strcmp(argv[1], tools[i].name) == 0) {
            return tool_run(&tools[i], argc - 1, argv + 1);
        }
    }
    char directory[PATH_MAX];
    struct options options;
    int status =
        launch(&options, argv + (argc > 0), getcwd(directory, sizeof directory) ? directory : ".");
    options_finish(&options);
    return status;
}
