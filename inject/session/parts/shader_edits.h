/* The shaders that a person is editing. */
#pragma once

#include "base/json.h"

/* For the frozen frame's selected draw. `message` says what was done, or what went wrong. */
bool shader_edits_save(const char *directory, struct error *message);
bool shader_edits_load(const char *directory, struct error *message);

/* Likewise, but with no files. `words` are for shader_sources_decode, and other stages stay. */
bool shader_edits_describe(struct json *json, struct error *error);
bool shader_edits_set(const char *words, struct error *error);

void shader_edits_reset(void);

/* While frozen: loads the files that have been saved since the last call. */
void shader_edits_follow_files(void);
