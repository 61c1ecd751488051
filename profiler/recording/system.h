/* What the kernel says of the machine. Describing it reads files, which takes time. */
#pragma once

#include "profiler/recording/entries.h"

/* The name of the file that was run. An app's argv[0] and its title may hold its arguments. */
const char *system_app_name(void);

/* Writes a system entry. */
void system_describe(struct entries *entries);
