/* What can be told of an app before it runs. */
#pragma once

#include <stdbool.h>

/* Whether there is such a file, on PATH if the name has no slash. */
bool preflight_finds(const char *app);

/* Warns of a program that the library cannot enter. It may still start others that it can. */
void preflight_warn(const char *app);
