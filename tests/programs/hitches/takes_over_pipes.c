/*
 * Puts a file of its own in the place of every pipe that it did not open, and then sleeps in code
 * without unwind tables, where libunwind tests addresses with its pipe.
 */
#include "tests/programs/support/scene.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_TAKEN = 16,
    MAX_FD = 1 << 16,
};

static int taken[MAX_TAKEN];
static int taken_count;
static int file;

static void take_over(void) {
    file = open("own-file", O_RDWR | O_CREAT | O_TRUNC, 0600);
    for (int fd = STDERR_FILENO + 1; fd < MAX_FD && taken_count < MAX_TAKEN; fd++) {
        struct stat status;
        if (fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode)) {
            taken[taken_count++] = dup2(file, fd);
        }
    }
}

static __attribute__((noinline)) void sleep_at_depth(int pages) {
    volatile char room[pages * 4096];
    room[0] = 1;
    usleep(1000U * (unsigned)room[0]);
}

static __attribute__((noinline)) void descend(int pages) {
    volatile char room[pages * 4096];
    room[0] = 1;
    sleep_at_depth(room[0]);
}

static void report(void) {
    int kept = 0;
    for (int i = 0; i < taken_count; i++) {
        struct stat status;
        kept += fstat(taken[i], &status) == 0 && S_ISREG(status.st_mode);
    }
    printf("took %d, kept %d, has %d bytes\n", taken_count, kept, (int)lseek(file, 0, SEEK_END));
}

static void draw(int frame) {
    if (frame == 3) {
        take_over();
    }
    descend(2 * frame);
    if (frame == 8) {
        report();
    }
}

const struct scene scene = {NULL, draw};
