/* Some apps close every descriptor, and the number may since have become a file of theirs. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* A zeroed one is closed. */
struct descriptor {
    int fd;
    dev_t device;
    ino_t inode;
    bool is_open;
};

/* False, with errno kept, for a negative `fd`. */
bool descriptor_adopt(struct descriptor *descriptor, int fd);
bool descriptor_is_ours(const struct descriptor *descriptor);
bool descriptor_is_at(const struct descriptor *descriptor, const char *path);
void descriptor_close(struct descriptor *descriptor);

/* Opens the file again if the app has closed it. Sets errno on a failure. */
bool descriptor_append(struct descriptor *descriptor, const char *path, const void *data,
                       size_t size);
