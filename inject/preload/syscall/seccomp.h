#pragma once

/* Before syscall() with these arguments. If it installs a seccomp filter, vhud steps back first. */
void seccomp_before_syscall(void *const *arguments);
