/* A painter for a screen that the app drives through KMS. It shows as a freeze does. */
#pragma once

#include "inject/input/painter.h"

/* Exists only in a build with KMS. */
struct painter *painter_open_kms(const struct native_window *window);
