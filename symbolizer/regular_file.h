/* Paths come from recordings and debug files, and may name a FIFO, a device or a folder. */
#pragma once

#include <stdint.h>

struct regular_file {
    int fd; /* negative on a failure, with errno ENOENT if nothing is there */
    uint64_t size;
    int64_t modified_ns;
};

/* Opens only a regular file that is not empty. Links lead nowhere outside `root`, unless it is "".
 */
struct regular_file regular_file_open(const char *root, const char *path);
