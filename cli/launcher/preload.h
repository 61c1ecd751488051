/* Finding vhud's library, and having the loader put it into every process of the app. */
#pragma once

#include "base/error.h"

#define PRELOAD_32_BIT_ADVICE "the 32-bit library is not built: meson configure -Dcc32='gcc -m32'"

/* This program's own file, and the library's folder. Both need room for PATH_MAX. */
bool preload_find_command(char *path, struct error *error);
bool preload_find_folder(char *folder, struct error *error);
bool preload_has_32_bit_library(void);

bool preload_library(struct error *error);
