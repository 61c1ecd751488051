#include "cli/launcher/preflight.h"

#include "base/log.h"
#include "cli/launcher/preload.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* As execvp finds it. */
static bool find_app(const char *app, char path[PATH_MAX]) {
    if (strchr(app, '/')) {
        return access(text_format(path, PATH_MAX, "%s", app), F_OK) == 0;
    }
    const char *folder = getenv("PATH");
    folder = folder ? folder : "/bin:/usr/bin";
    do {
        int length = (int)strcspn(folder, ":");
        text_format(path, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", app);
        if (access(path, X_OK) == 0) {
            return true;
        }
        folder += length;
    } while (*folder++);
    return false;
}

bool preflight_app_exists(const char *app) {
    char path[PATH_MAX];
    return find_app(app, path);
}

union header {
    Elf32_Ehdr elf32;
    Elf64_Ehdr elf64;
};

static bool is_64_bit(const union header *header) {
    return header->elf64.e_ident[EI_CLASS] == ELFCLASS64;
}

/* Where the segment of that type starts in the file, or -1. */
static off_t find_segment(int fd, const union header *header, uint32_t type) {
    off_t start = is_64_bit(header) ? (off_t)header->elf64.e_phoff : header->elf32.e_phoff;
    off_t size = is_64_bit(header) ? header->elf64.e_phentsize : header->elf32.e_phentsize;
    int count = is_64_bit(header) ? header->elf64.e_phnum : header->elf32.e_phnum;
    for (int i = 0; i < count; i++) {
        union {
            Elf32_Phdr elf32;
            Elf64_Phdr elf64;
        } segment = {0};
        if (pread(fd, &segment, sizeof segment, start + i * size) > 0 &&
            segment.elf64.p_type == type) {
            return is_64_bit(header) ? (off_t)segment.elf64.p_offset : segment.elf32.p_offset;
        }
    }
    return -1;
}

/* ld.so itself has no PT_INTERP either, but unlike a static PIE it has a soname. */
static bool has_soname(int fd, const union header *header) {
    off_t size = is_64_bit(header) ? sizeof(Elf64_Dyn) : sizeof(Elf32_Dyn);
    union {
        Elf32_Dyn elf32;
        Elf64_Dyn elf64;
    } entry = {0};
    for (off_t at = find_segment(fd, header, PT_DYNAMIC);
         at >= 0 && pread(fd, &entry, (size_t)size, at) == size; at += size) {
        int64_t tag = is_64_bit(header) ? entry.elf64.d_tag : entry.elf32.d_tag;
        if (tag == DT_SONAME || tag == DT_NULL) {
            return tag == DT_SONAME;
        }
    }
    return false;
}

static bool gains_privileges(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 &&
           (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
            ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
            (getuid() != 0 && fgetxattr(fd, "security.capability", NULL, 0) > 0));
}

static const char *find_obstacle(int fd) {
    union header header;
    if (read(fd, &header, sizeof header) != sizeof header ||
        memcmp(header.elf64.e_ident, ELFMAG, SELFMAG) != 0) {
        return NULL;
    }
    if (find_segment(fd, &header, PT_INTERP) < 0 && !has_soname(fd, &header)) {
        return "it is a static program, which loads no library";
    }
    if (gains_privileges(fd)) {
        return "it is setuid or setgid, or has capabilities, so the loader ignores vhud; run a "
               "copy of it";
    }
    if (header.elf64.e_ident[EI_CLASS] == ELFCLASS32 && sizeof(void *) > 4 &&
        !preload_has_32_bit_library()) {
        return "it is a 32-bit program, and " PRELOAD_32_BIT_ADVICE;
    }
    return NULL;
}

void preflight_warn(const char *app) {
    char path[PATH_MAX];
    int fd = find_app(app, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0) {
        return;
    }
    const char *obstacle = find_obstacle(fd);
    if (obstacle) {
        log_message("no frame will be seen in '%s' itself: %s", app, obstacle);
    }
    close(fd);
}
