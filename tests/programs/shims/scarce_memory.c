/*
 * Watches the allocations that vhud's own code makes, and counts them from 1.
 *   TEST_FAIL_FROM, TEST_FAIL_TO  those fail
 *   TEST_COUNT_FILE               gets the count at exit
 *   TEST_MAIN_THREAD              if set, those of other threads are left out
 */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

static uintptr_t vhud_start;
static uintptr_t vhud_end;
static long fail_from;
static long fail_to;
static bool watches_main_thread;
static atomic_long allocations;

static int find_vhud(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)size;
    (void)unused;
    for (int i = 0; strstr(info->dlpi_name, "libvhud.so") && i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_flags & PF_X) {
            vhud_start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
            vhud_end = vhud_start + info->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

static long told_number(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void) {
    fail_from = told_number("TEST_FAIL_FROM");
    fail_to = told_number("TEST_FAIL_TO");
    watches_main_thread = getenv("TEST_MAIN_THREAD") != NULL;
    dl_iterate_phdr(find_vhud, NULL);
}

static bool fails_for(const void *caller) {
    if ((uintptr_t)caller < vhud_start || (uintptr_t)caller >= vhud_end ||
        (watches_main_thread && gettid() != getpid())) {
        return false;
    }
    long number = ++allocations;
    bool fails = number >= fail_from && number <= fail_to;
    errno = fails ? ENOMEM : errno;
    return fails;
}

#define FAILS() fails_for(__builtin_return_address(0))

void *malloc(size_t size) {
    return FAILS() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return FAILS() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return FAILS() ? NULL : __libc_realloc(old, size);
}

static char *copy(const char *text, size_t length) {
    char *made = __libc_calloc(1, length + 1);
    return made ? memcpy(made, text, length) : NULL;
}

char *strdup(const char *text) {
    return FAILS() ? NULL : copy(text, strlen(text));
}

char *strndup(const char *text, size_t most) {
    return FAILS() ? NULL : copy(text, strnlen(text, most));
}

__attribute__((destructor)) static void tell_count(void) {
    const char *path = getenv("TEST_COUNT_FILE");
    int fd = path && vhud_start ? open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
    if (fd >= 0) {
        dprintf(fd, "%ld\n", (long)allocations);
        close(fd);
    }
}
