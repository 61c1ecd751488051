#include "inject/input/low_descriptors.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* With O_PATH, reads and writes fail as they do on a closed descriptor. */
unsigned low_descriptors_reserve(void) {
    unsigned reserved = 0;
    for (int fd; (fd = open("/", O_PATH | O_CLOEXEC)) >= 0; reserved |= 1U << fd) {
        if (fd > STDERR_FILENO) {
            close(fd);
            break;
        }
    }
    return reserved;
}

void low_descriptors_release(unsigned reserved) {
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        if (reserved & 1U << fd) {
            close(fd);
        }
    }
}

void low_descriptors_adopt(struct descriptor *descriptor, int fd) {
    struct stat status = {0};
    bool is_open = fstat(fd, &status) == 0;
    *descriptor = (struct descriptor){fd, status.st_dev, status.st_ino, is_open};
}
