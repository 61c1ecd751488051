/* Checks, before the app starts, every file that its options and settings could have it write. */
#pragma once

#include "inject/launch/options.h"

/* `trigger_file` need only be writable if the command line has set a trigger. */
bool outputs_check(const struct options *options, bool has_trigger, struct error *error);
