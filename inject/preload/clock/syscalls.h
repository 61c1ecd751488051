#pragma once

/* What to run in place of syscall() with these arguments, or NULL. */
void *syscalls_find_clock_hook(void *const *arguments);

/* The same for the system calls that a 32-bit kernel has for a 64-bit time_t. */
void *syscalls_find_time64_hook(void *const *arguments);
