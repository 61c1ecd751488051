#include "inject/input/low_descriptors.h"

#include <fcntl.h>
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
