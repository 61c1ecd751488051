/* Under a seccomp filter of the app's, any system call of vhud's own could end the process. */
#pragma once

#include <stdbool.h>

/* Just before the app installs one. There is no way back. */
void sandbox_enter(void);
bool sandbox_is_on(void);

/*
 * Around system calls that the session's lock does not cover, so that another thread waits to
 * install its filter. False, with no sandbox_let_in due, if there is one already.
 */
bool sandbox_keep_out(void);
void sandbox_let_in(void);
