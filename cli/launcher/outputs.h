/* Checks, before the app starts, every file that its options and settings could have it write. */
#pragma once

#include "inject/launch/options.h"

/* `given` is the command line. The config file's settings are read from the handover. */
bool outputs_check(const struct options *given, const char *app, struct error *error);
