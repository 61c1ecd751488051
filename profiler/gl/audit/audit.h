/* Inspecting one thread's draws for a frame, for the advice that needs GL to be queried. */
#pragma once

#include "base/symbol.h"
#include "gl/draw.h"
#include "gl/object_memory.h"

extern THREAD_LOCAL bool audit_is_on;

void audit_begin_frame(void);

/* Before usage_end_frame, since it adds a finding. */
void audit_end_frame(void);

/* Lets each texture be tried for minification again. */
void audit_forget(void);

/* Just after the driver has it, and before it is counted. */
void audit_draw(const struct gl_draw *draw);
