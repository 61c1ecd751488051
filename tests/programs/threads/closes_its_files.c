/* At frame 5 it closes every descriptor from TEST_FIRST on, and opens files that get the numbers.
 */
#include "tests/programs/support/scene.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FILES = 16,
    LAST_CLOSED = 255,
};

static int files[FILES];

static void replace_descriptors(void) {
    for (int fd = scene_told_number("TEST_FIRST", 3); fd <= LAST_CLOSED; fd++) {
        close(fd);
    }
    for (int i = 0; i < FILES; i++) {
        char name[32];
        snprintf(name, sizeof name, "own-%d.txt", i);
        files[i] = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
    }
}

static void draw(int frame) {
    paint_clear(0x336699);
    paint_fill(WHOLE_AREA, 0xffffff);
    if (frame == 5) {
        replace_descriptors();
    }
    for (int i = 0; frame >= 5 && i < FILES; i++) {
        if (write(files[i], ".", 1) != 1) {
            _exit(3);
        }
    }
}

const struct scene scene = {NULL, draw};
