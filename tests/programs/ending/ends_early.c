/* Usage: ends_early returns|exit|_exit|pthread_exit STATUS. It ends so after three frames. */
#include "demo/window/window.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Its text stays in the buffer until exit() flushes the streams. */
static void handle_exit(void) {
    printf("the handler ran\n");
}

int main(int argc, char **argv) {
    struct window *window =
        window_create(&(struct window_options){.width = 64, .height = 64, .gles_major = 2});
    if (argc != 3 || !window) {
        return 99;
    }
    atexit(handle_exit);
    for (int frame = 1; frame <= 3; frame++) {
        window_swap(window);
    }
    int status = (int)strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "exit") == 0) {
        exit(status);
    }
    if (strcmp(argv[1], "_exit") == 0) {
        _exit(status);
    }
    if (strcmp(argv[1], "pthread_exit") == 0) {
        pthread_exit(NULL);
    }
    return status;
}
