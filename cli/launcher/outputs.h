/* Checks, before the app starts, every file that its options and settings could have it write. */
#pragma once

#include "inject/launch/options.h"

/* `trigger_file` need only be writable if the command line has set a trigger. */
bool outputs_check(const struct options *options, bool has_trigger, struct error *error);

/* Marks the earlier recordings that this run is to replace, in case it never gets that far. */
void outputs_mark_stale(const struct options *options);
