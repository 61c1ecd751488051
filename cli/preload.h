/* Arranging for the app to load vhud's library. */
#pragma once

#include "base/error.h"

/* Finds the library beside the command, built or installed, and sets up the environment. */
bool preload_library(struct error *error);
