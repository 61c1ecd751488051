#pragma once

/* What to run in place of syscall() with these arguments, or NULL. */
void *futex_find_hook(void *const *arguments);
