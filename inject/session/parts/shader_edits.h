/* The shader files that a person is editing. */
#pragma once

#include "base/error.h"

/* For the frozen frame's selected draw. `message` says what was done, or what went wrong. */
bool shader_edits_save(const char *directory, struct error *message);
bool shader_edits_load(const char *directory, struct error *message);

void shader_edits_reset(void);

/* While frozen: loads the files that have been saved since the last call. */
void shader_edits_follow_files(void);
