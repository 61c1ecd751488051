/* GL commands that are newer than the build's gl.xml, and so have no entry point. */
#pragma once

/* What to hand out for `real`: a stub that notes each call, whatever its signature. */
void *unknown_command_wrap(const char *name, void *real);
