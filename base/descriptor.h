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

/*
 * Moves it to a high number. An app that has closed 0, 1 or 2 may still print to them, and one that
 * closes everything reuses the low numbers at once, perhaps while a thread of vhud's is using one.
 */
int descriptor_raise(int fd);

/* Grows the process's table for that. With several threads, the kernel takes some 10 ms over it. */
void descriptor_make_room(void);

/* Raises it too. False, with errno kept, for a negative `fd`. */
bool descriptor_adopt(struct descriptor *descriptor, int fd);

/* The same for one that must keep its number. */
bool descriptor_note(struct descriptor *descriptor, int fd);

bool descriptor_is_ours(const struct descriptor *descriptor);
bool descriptor_is_at(const struct descriptor *descriptor, const char *path);
void descriptor_close(struct descriptor *descriptor);

/* Opens the same file again, to append to it, after it was closed. Sets errno on a failure. */
bool descriptor_reopen(struct descriptor *descriptor, const char *path);
