#pragma once

/* What to run in place of syscall() with these arguments, or NULL. */
void *futex_find_hook(void *const *arguments);

/* The same for the system calls that a 32-bit kernel has for a 64-bit time_t. */
void *futex_find_time64_hook(void *const *arguments);
