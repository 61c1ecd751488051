/*
 * Usage: has_exit_handler LAYOUT HANDLER. It renders until its exit handler stops it, or for
 * TEST_FRAMES frames. The layout says which threads render, and the handler prints what it
 * achieves.
 */
#include "demo/window/window.h"
#include "tests/programs/support/paint.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static const char *layout;
static const char *handler;
static int last_frame;

static _Thread_local struct window *window;
static pthread_t renderer;
static pthread_mutex_t world = PTHREAD_MUTEX_INITIALIZER;
static sem_t stopped;
static sem_t never;
static atomic_bool must_stop;
static atomic_bool has_stopped;
static atomic_int frames;
static volatile char *mapping;

static bool is(const char *given, const char *word) {
    return strcmp(given, word) == 0;
}

/* The window has room for a HUD, whose first upload Mesa may need a table for. */
static void *render(void *unused) {
    window = window_create(&(struct window_options){.width = 320, .height = 240, .gles_major = 2});
    if (!window) {
        _exit(99);
    }
    for (int frame = 1; !must_stop && (!last_frame || frame <= last_frame); frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        if (is(handler, "locks")) {
            pthread_mutex_lock(&world);
        }
        window_swap(window);
        frames++;
        if (is(handler, "locks")) {
            pthread_mutex_unlock(&world);
        }
        /* Beside a render thread, the main one seldom has the last frame. */
        usleep(is(layout, "both") && gettid() == getpid() ? 50000 : 2000);
    }
    has_stopped = true;
    sem_post(&stopped);
    return unused;
}

static void save_slowly(int seconds) {
    int frames_before = frames;
    puts("saving");
    for (int i = 0; i < 10 * seconds; i++) {
        usleep(100000);
    }
    printf("saved, while %d frames were drawn\n", frames - frames_before);
}

static void use_gl(void) {
    unsigned char pixel[4] = {0};
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("red %d, presented %d\n", pixel[0], window_swap(window));
    if (is(handler, "gl")) {
        window_destroy(window);
    }
}

static void on_signal(int number) {
    static const char text[] = "the app's signal handler\n";
    if (write(STDOUT_FILENO, text, sizeof text - 1) < 0 || number == SIGSEGV) {
        _exit(42);
    }
}

static void check_signals(void) {
    struct sigaction action;
    sigset_t blocked;
    sigaction(SIGALRM, NULL, &action);
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    printf("own handler %d, alarm %d, blocked %d %d\n", action.sa_handler == on_signal,
           alarm(0) > 100, sigismember(&blocked, SIGUSR1), sigismember(&blocked, SIGUSR2));
    printf("default action %d\n", signal(SIGABRT, SIG_DFL) == SIG_DFL);
}

static void check_clock(void) {
    struct timespec before;
    struct timespec after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    usleep(50000);
    clock_gettime(CLOCK_MONOTONIC, &after);
    double slept_s =
        (double)(after.tv_sec - before.tv_sec) + (double)(after.tv_nsec - before.tv_nsec) / 1e9;
    printf("the clock kept up: %d\n", slept_s > 0.025);
}

static void fail(void) {
    if (is(handler, "aborts")) {
        abort();
    } else if (is(handler, "faults") || is(handler, "catches-fault")) {
        raise(SIGSEGV);
    } else if (is(handler, "_exit")) {
        _exit(3);
    } else if (is(handler, "_Exit")) {
        _Exit(4);
    } else if (is(handler, "exit")) {
        exit(5);
    }
}

static void stop_renderer(void) {
    must_stop = true;
    if (is(handler, "joins")) {
        printf("joined %d\n", pthread_join(renderer, NULL));
    } else if (is(handler, "awaits") || is(handler, "outlasts-main")) {
        sem_wait(&stopped);
    }
    while (!has_stopped) {
        usleep(1000);
    }
}

static void *load(void *unused) {
    window = window_create(&(struct window_options){.width = 64, .height = 64, .gles_major = 2});
    for (; !has_stopped; usleep(1000)) {
        if (is(handler, "unmaps")) {
            (*mapping)++;
        } else {
            glFinish();
            frames++;
        }
    }
    return unused;
}

static void at_exit(void) {
    fail();
    if (is(handler, "unmaps")) {
        munmap((void *)mapping, 1);
    }
    if (is(handler, "slow") || is(handler, "brief") || is(handler, "unmaps")) {
        save_slowly(is(handler, "slow") ? 6 : 1);
    } else if (is(handler, "gl") || is(handler, "reads")) {
        use_gl();
    } else if (is(handler, "signals")) {
        check_signals();
    } else if (is(handler, "clock")) {
        check_clock();
    } else if (is(handler, "locks")) {
        pthread_mutex_lock(&world);
        pthread_mutex_unlock(&world);
        save_slowly(1);
    } else if (is(handler, "hangs")) {
        sem_wait(&never);
    } else if (!is(handler, "plain")) {
        stop_renderer();
    }
    if (is(handler, "outlasts-main")) {
        save_slowly(1);
    }
    puts("handler finished");
}

__attribute__((destructor)) static void destroy(void) {
    puts("destructor finished");
}

static void set_up_signals(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    if (is(handler, "catches-fault")) {
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    alarm(1000);
}

int main(int argc, char **argv) {
    layout = argv[argc - 2];
    handler = argv[argc - 1];
    const char *told_frames = getenv("TEST_FRAMES");
    last_frame = told_frames ? atoi(told_frames) : 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    sem_init(&stopped, 0, 0);
    sem_init(&never, 0, 0);
    set_up_signals();
    /* After the driver's own, so that it runs before them. */
    window_create(&(struct window_options){.width = 64, .height = 64, .gles_major = 2});
    atexit(at_exit);
    if (is(layout, "loader")) {
        mapping = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        pthread_create(&renderer, NULL, load, NULL);
        render(NULL);
        return pthread_join(renderer, NULL);
    }
    if (!is(layout, "main") && !is(layout, "idle")) {
        pthread_create(&renderer, NULL, render, NULL);
    }
    if (is(layout, "main") || is(layout, "both") || is(layout, "idle")) {
        render(NULL);
    }
    if (is(layout, "joined")) {
        pthread_join(renderer, NULL);
    }
    while (is(layout, "idle") || (is(layout, "thread") && !has_stopped) ||
           (is(layout, "left") && frames < 3)) {
        usleep(1000);
    }
    return 0;
}
