/* What can be told of an app before it runs. */
#pragma once

#include <stdbool.h>

/* Whether there is such a file, on PATH if the name has no slash. */
bool preflight_app_exists(const char *app);

/* Warns if the library cannot be preloaded into the app. It may still be into its children. */
void preflight_warn(const char *app);
