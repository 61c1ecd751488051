/* The library that the kernel maps into each process, which has no file. */
#pragma once

#include "base/bytes.h"

#include <link.h>
#include <sys/auxv.h>

/* Empty where there is none. Its section headers come last. */
static inline struct cursor vdso_image(void) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    const char *start = header ? (const char *)header : "";
    size_t size = header ? header->e_shoff + (size_t)header->e_shnum * header->e_shentsize : 0;
    return (struct cursor){start, start + size};
}
