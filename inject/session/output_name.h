/* The name that a file is really written under. */
#pragma once

#include <limits.h>
#include <stdbool.h>

struct output_name {
    char path[PATH_MAX];
};

/*
 * "{n}" in the file's name becomes the first number that is not in use. Any renderer but the first
 * of a launch puts its process id before the extension.
 */
struct output_name output_name_resolve(const char *path, bool is_first_renderer);
