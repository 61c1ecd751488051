/*
 * Usage: has_relatives WAY. It draws 20 frames, and after the third does something that a process
 * may do. Each process that draws prints how many of its frames had the draw in them.
 */
#include "demo/window/window.h"
#include "tests/programs/support/paint.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FRAMES = 20,
    OWN_FILES = 12,
};

static char **arguments;
static const char *way;

static bool is_way(const char *word) {
    return strcmp(way, word) == 0;
}

static struct window *open_window(void) {
    struct window *window =
        window_create(&(struct window_options){.width = 64, .height = 64, .gles_major = 2});
    if (!window) {
        _exit(99);
    }
    paint_set_up();
    return window;
}

static bool draw(struct window *window) {
    unsigned char pixel[4] = {0};
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    paint_fill((struct area){0, 0, 1, 1}, 0xffffff);
    glReadPixels(32, 32, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    window_swap(window);
    return pixel[0] == 255;
}

static void wait_for_child(void) {
    int status = -1;
    wait(&status);
    printf("the child ended with %d\n", status);
}

/* Until the test removes the file. */
static void linger(void) {
    close_range(0, ~0U, 0);
    while (access("linger", F_OK) == 0) {
        usleep(10000);
    }
}

static void run_child(struct window *window) {
    int drawn = 0;
    if (is_way("execs-child") || is_way("is-overtaken")) {
        execl(arguments[0], arguments[0], "plain", NULL);
    } else if (is_way("child-exits")) {
        exit(0);
    } else if (is_way("child-lingers")) {
        linger();
    } else if (is_way("child-draws")) {
        for (int frame = 1; frame <= FRAMES; frame++) {
            drawn += draw(window);
        }
        printf("the child drew %d\n", drawn);
    }
    _exit(0);
}

static void close_all(void) {
    close_range(0, ~0U, 0);
    for (int i = 0; is_way("reuses-descriptors") && i < OWN_FILES; i++) {
        char name[32];
        snprintf(name, sizeof name, "own-%d", i);
        open(name, O_WRONLY | O_CREAT, 0600);
    }
}

static void act(struct window *window) {
    if (is_way("closes-all") || is_way("reuses-descriptors")) {
        close_all();
    } else if (is_way("execs-itself")) {
        execl(arguments[0], arguments[0], "plain", NULL);
    } else if (strstr(way, "child") && fork() == 0) {
        run_child(window);
    } else if (strstr(way, "child") && !is_way("child-lingers")) {
        wait_for_child();
    }
}

static void *render(void *unused) {
    struct window *window = open_window();
    int drawn = 0;
    if (is_way("is-overtaken")) {
        if (fork() == 0) {
            run_child(window);
        }
        wait_for_child();
        /* Nothing can know before its end that this frame is not the first renderer's. */
        draw(window);
    }
    for (int frame = 1; frame <= FRAMES && !is_way("probes"); frame++) {
        drawn += draw(window);
        if (frame == 3) {
            act(window);
        }
    }
    if (is_way("closes-all")) {
        _exit(fcntl(0, F_GETFD) >= 0 || fcntl(1, F_GETFD) >= 0 || fcntl(2, F_GETFD) >= 0);
    } else if (!is_way("reuses-descriptors")) {
        printf("drew %d\n", drawn);
    }
    return unused;
}

int main(int argc, char **argv) {
    arguments = argv;
    way = argv[1];
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!is_way("sets-title")) {
        render(NULL);
        return 0;
    }
    pthread_t thread;
    prctl(PR_SET_NAME, argv[argc - 1]);
    pthread_create(&thread, NULL, render, NULL);
    pthread_join(thread, NULL);
    render(NULL);
    return 0;
}
