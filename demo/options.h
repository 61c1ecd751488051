// The command line.
#pragma once

#include <stdbool.h>

// The scene has one needlessly slow draw for each of these GPU units.
enum bottleneck {
    BOTTLENECK_VERTEX = 1 << 0,
    BOTTLENECK_FRAGMENT = 1 << 1,
    BOTTLENECK_TEXTURE = 1 << 2,
    BOTTLENECK_RASTER = 1 << 3,
};

struct options {
    // NULL lets the environment decide.
    const char *platform;
    int width;
    int height;
    // 0 runs until the window is closed.
    int frames;
    bool fixed_step;
    // The bottlenecks to replace with their cheap versions.
    unsigned fixes;
};

// Exits with 0 after --help and with 2 after a bad option.
struct options options_parse(int argc, char **argv);
