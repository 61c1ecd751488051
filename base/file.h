/* Paths, and reading and writing without harm to the app. A user's file is written by output.h. */
#pragma once

#include "base/error.h"

#include <limits.h>

/* Writes everything, or sets errno. A closed pipe or a size limit raises no signal. */
bool file_write_all(int fd, const void *data, size_t size);

/* Words the errno value `number`, and is false. */
bool file_fail_to_write(const char *path, int number, struct error *error);

/* Whether `path` could be written. Creates and changes nothing. */
bool file_check_writable(const char *path, struct error *error);

/* As file_check_writable, for a folder that is made if need be. */
bool file_check_folder(const char *path, struct error *error);

/* Makes a folder that only this user can enter, or checks that the one there is such. */
bool file_make_private_folder(const char *path);

/* Only checks. */
bool file_is_private_folder(const char *path);

/* Replaces a file of vhud's own in one step. Only this user can read it. */
bool file_save_private(const char *path, const struct text *contents, struct error *error);

/* `contents` stays empty on a failure. */
bool file_load_bytes(const char *path, size_t max_bytes, struct text *contents,
                     struct error *error);

/* The same for a text file, less any byte order mark. */
bool file_load(const char *path, size_t max_bytes, struct text *contents, struct error *error);

/* As much of a small file, such as one in /proc, as fits. False if that is nothing. */
bool file_read_start(const char *path, char *text, size_t size);

/* A newly allocated `path`, made absolute against `directory`; NULL without memory. */
char *file_absolute_path(const char *directory, const char *path);

/* What follows the last slash. */
const char *file_name_part(const char *path);

/* A newly allocated path for `name` in the folder that holds `path`; NULL without memory. */
char *file_sibling_path(const char *path, const char *name);
