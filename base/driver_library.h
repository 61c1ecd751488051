/* Telling a graphics driver's libraries from the app's. */
#pragma once

#include <stdbool.h>

/* Going by the file's name. */
bool is_driver_library(const char *path);

/* One that a driver calls only to compile shaders. An app may call it too. */
bool is_shader_compiler_library(const char *path);
