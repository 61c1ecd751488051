/* Reading and writing files, without harm to the app or to what was there before. */
#pragma once

#include "base/error.h"

#include <limits.h>

/* Writes everything, or sets errno. A closed pipe or a size limit raises no signal. */
bool file_write_all(int fd, const void *data, size_t size);

/* Whether `path` could be written. Creates and changes nothing. */
bool file_check_writable(const char *path, struct error *error);

/* As file_check_writable, for a folder that is made if need be. */
bool file_check_folder(const char *path, struct error *error);

/* Makes a folder that only this user can enter, or checks that the one there is such. */
bool file_make_private_folder(const char *path);

/* A file that replaces the one at `path` only once it is complete. */
struct file_draft {
    const char *path;
    char draft_path[PATH_MAX + 32]; /* "" where it is written in place */
};

/* A descriptor, or -1 and errno. */
int file_draft_open(struct file_draft *draft, const char *path);

/* Once that is closed. `failure` is an errno value, or 0. */
bool file_draft_finish(const struct file_draft *draft, int failure, struct error *error);

/* Through a draft. */
bool file_save(const char *path, const struct text *contents, struct error *error);

/* `contents` must be empty, and stays so on a failure. */
bool file_load_bytes(const char *path, size_t most_bytes, struct text *contents,
                     struct error *error);

/* The same for a text file, less any byte order mark. */
bool file_load(const char *path, size_t most_bytes, struct text *contents, struct error *error);

/* As much of a small file, such as one in /proc, as fits. False if that is nothing. */
bool file_read_start(const char *path, char *text, size_t size);

/* A newly allocated `path`, made absolute against `directory`; NULL without memory. */
char *file_absolute_path(const char *directory, const char *path);
