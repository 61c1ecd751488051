#include "demo/options.h"

#include "demo/algebra.h"
#include "demo/window/window.h"

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    MAX_SIDE = 16384,
};

static const char usage[] =
    "Usage: vhud-demo [OPTION]...\n"
    "Draws an island at dusk with OpenGL ES 3.0. Four draws are slow on purpose, one for each\n"
    "GPU unit, to give a profiler something to find. Esc quits.\n"
    "\n"
    "  --platform NAME  wayland, x11 or pbuffer (default: wayland if WAYLAND_DISPLAY is set,\n"
    "                   else x11 if DISPLAY is set, else pbuffer)\n"
    "  --size WxH       window size (default: 1280x720)\n"
    "  --frames N       quit after N frames\n"
    "  --fixed-step     animate by frame number, not by the clock (always so on a pbuffer)\n"
    "  --fix UNIT       use the cheap version of a slow draw: vertex, fragment, texture,\n"
    "                   raster or all; may be repeated\n"
    "  --help           show this text\n";

static const struct option long_options[] = {
    {"platform", required_argument, NULL, 'p'},
    {"size", required_argument, NULL, 's'},
    {"frames", required_argument, NULL, 'n'},
    {"fixed-step", no_argument, NULL, 't'},
    {"fix", required_argument, NULL, 'f'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static const struct {
    const char *name;
    unsigned bottlenecks;
} fixes[] = {
    {"vertex", BOTTLENECK_VERTEX},
    {"fragment", BOTTLENECK_FRAGMENT},
    {"texture", BOTTLENECK_TEXTURE},
    {"raster", BOTTLENECK_RASTER},
    {"all", ~0U},
};

static const char *parse_platform(const char *text) {
    for (int i = 0; window_platform_name(i); i++) {
        if (strcmp(text, window_platform_name(i)) == 0) {
            return text;
        }
    }
    errx(EXIT_USAGE, "unknown --platform '%s'; choose wayland, x11 or pbuffer", text);
}

static unsigned parse_fix(const char *text) {
    for (int i = 0; i < COUNT_OF(fixes); i++) {
        if (strcmp(text, fixes[i].name) == 0) {
            return fixes[i].bottlenecks;
        }
    }
    errx(EXIT_USAGE, "unknown --fix '%s'; choose vertex, fragment, texture, raster or all", text);
}

// The number up to `limit` that stands before `terminator`, or 0 if there is none.
static int parse_count(const char *text, char terminator, int limit) {
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == terminator && value <= limit ? value : 0;
}

static void parse_size(const char *text, struct options *options) {
    const char *separator = strchr(text, 'x');
    options->width = parse_count(text, 'x', MAX_SIDE);
    options->height = separator ? parse_count(separator + 1, '\0', MAX_SIDE) : 0;
    if (options->width == 0 || options->height == 0) {
        errx(EXIT_USAGE, "bad --size '%s'; give WxH, each from 1 to %d, as in 1280x720", text,
             MAX_SIDE);
    }
}

static int parse_frames(const char *text) {
    const int frames = parse_count(text, '\0', INT_MAX);
    if (frames == 0) {
        errx(EXIT_USAGE, "bad --frames '%s'; give a whole number from 1 to %d", text, INT_MAX);
    }
    return frames;
}

static _Noreturn void exit_with_usage(void) {
    fprintf(stderr, "\n%s", usage);
    exit(EXIT_USAGE);
}

struct options options_parse(int argc, char **argv) {
    struct options options = {.width = 1280, .height = 720};
    int option = 0;
    while ((option = getopt_long(argc, argv, "h", long_options, NULL)) != -1) {
        switch (option) {
        case 'p':
            options.platform = parse_platform(optarg);
            break;
        case 's':
            parse_size(optarg, &options);
            break;
        case 'n':
            options.frames = parse_frames(optarg);
            break;
        case 't':
            options.fixed_step = true;
            break;
        case 'f':
            options.fixes |= parse_fix(optarg);
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            // getopt_long has named the cause.
            exit_with_usage();
        }
    }
    if (optind < argc) {
        warnx("unexpected argument '%s'", argv[optind]);
        exit_with_usage();
    }
    return options;
}
