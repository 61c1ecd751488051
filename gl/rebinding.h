/*
 * A context sees the new storage that another has given an image only once it binds that image
 * again. So after copies or replays have done that behind its back, vhud binds for it, before its
 * next call.
 */
#pragma once

#include "gl/context.h"

/* For a context of any thread. Every call takes the slow path while one is due. */
void gl_rebinding_set_due(struct gl_context *context, bool is_due);

void gl_rebinding_run_if_due(void);
