/* What the window-system hooks tell vhud. Safe on any thread. */
#pragma once

#include "inject/session/surface.h"

/* When the app first has a context. Frame 1 begins here. */
void session_start(void);

/* Around the real present of the current surface. A freeze happens inside the first. */
void session_before_present(void);
void session_after_present(bool succeeded);
