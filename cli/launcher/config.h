/* The config file, turned into --set options for the library. */
#pragma once

#include "base/array.h"
#include "base/error.h"

typedef ARRAY(char *) config_word_list;

/*
 * `path` is NULL for the user's own file, which need not exist. `app` is the command to be run.
 * Prints every fault that it finds. Call config_finish either way.
 */
bool config_read(const char *path, const char *app, config_word_list *words, struct error *error);
void config_finish(config_word_list *words);
