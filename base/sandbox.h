/* Under a seccomp filter of the app's, any system call of vhud's own could end the process. */
#pragma once

#include <stdbool.h>

/* Just before the app installs one. There is no way back. */
void sandbox_enter(void);
bool sandbox_is_on(void);
