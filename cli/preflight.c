#include "cli/preflight.h"

#include "cli/preload.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* As execvp finds it. */
static int open_app(const char *app) {
    if (strchr(app, '/')) {
        return open(app, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    }
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        char path[PATH_MAX];
        text_format(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", app);
        if (access(path, X_OK) == 0) {
            return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        }
        folder += length + (folder[length] == ':');
    }
    return -1;
}

union header {
    Elf32_Ehdr narrow;
    Elf64_Ehdr wide;
};

static bool names_a_loader(int fd, const union header *header) {
    bool is_wide = header->wide.e_ident[EI_CLASS] == ELFCLASS64;
    off_t start = is_wide ? (off_t)header->wide.e_phoff : header->narrow.e_phoff;
    off_t size = is_wide ? header->wide.e_phentsize : header->narrow.e_phentsize;
    int count = is_wide ? header->wide.e_phnum : header->narrow.e_phnum;
    for (int i = 0; i < count; i++) {
        uint32_t type = PT_NULL;
        if (pread(fd, &type, sizeof type, start + i * size) > 0 && type == PT_INTERP) {
            return true;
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
        memcmp(header.wide.e_ident, ELFMAG, SELFMAG) != 0) {
        return NULL;
    }
    if (!names_a_loader(fd, &header)) {
        return "it is a static program, which loads no library";
    }
    if (gains_privileges(fd)) {
        return "it is setuid or setgid, or has capabilities, so the loader ignores vhud; run a "
               "copy of it";
    }
    if (header.wide.e_ident[EI_CLASS] == ELFCLASS32 && sizeof(void *) > 4 &&
        !preload_has_32_bit_library()) {
        return "it is a 32-bit program, and " PRELOAD_32_BIT_ADVICE;
    }
    return NULL;
}

void preflight_warn(const char *app) {
    int fd = open_app(app);
    if (fd < 0) {
        return;
    }
    const char *obstacle = find_obstacle(fd);
    if (obstacle) {
        log_message("no frame will be seen in '%s' itself: %s", app, obstacle);
    }
    close(fd);
}
