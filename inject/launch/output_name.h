/* The name that a file is really written under. */
#pragma once

#include "base/error.h"
#include "base/output_kind.h"

#include <limits.h>

struct output_name {
    char path[PATH_MAX];
    char *
        reservation; /* an empty file that stops other runs from taking its number; NULL for none */
};

/*
 * "{n}" in the file's name becomes the first number that is not in use. Any renderer but the first
 * of a launch puts its process id before the extension.
 */
struct output_name output_name_resolve(const char *path, bool is_first_renderer);

/* Removes the reservation. Call it once the file exists, or will not be written. */
void output_name_release(struct output_name *name);

struct output_opener {
    bool (*open)(void *data, const char *path, struct error *error);
    void *data;
};

/* If another run has the file open, this puts the process id into the name, and says so. */
bool output_name_open(const char *path, bool is_first_renderer, struct output_opener opener,
                      struct error *error);

/*
 * The same for --log and --record, which also keep a file that another run wrote since the launch.
 * Only the first renderer writes to a stream: for any other this opens nothing, and is true.
 */
bool output_name_open_run(const char *path, enum output_kind kind, bool is_first_renderer,
                          struct output_opener opener, struct error *error);
