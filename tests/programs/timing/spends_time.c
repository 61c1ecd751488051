/*
 * Every TEST_EVERY'th frame spends TEST_MS in the way that TEST_WAY names. With TEST_THREAD=render
 * the frames are drawn on a second thread, while the main thread runs an event loop.
 */
#include "demo/window/window.h"
#include "tests/programs/support/paint.h"

#include <err.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static int length_ms;
static int never[2]; /* a pipe that stays empty */

static int told_number(const char *variable, int otherwise) {
    const char *told = getenv(variable);
    return told ? atoi(told) : otherwise;
}

static double clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static struct timespec length(void) {
    return (struct timespec){length_ms / 1000, length_ms % 1000 * 1000000L};
}

static void compute(void) {
    for (double end_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID) + length_ms;
         clock_ms(CLOCK_THREAD_CPUTIME_ID) < end_ms;) {
    }
}

static void sleep_plainly(void) {
    usleep((useconds_t)length_ms * 1000);
}

static void sleep_in_poll(void) {
    poll(NULL, 0, length_ms);
}

static void read_slowly(void) {
    uint64_t count;
    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){.it_value = length()}, NULL);
    if (read(timer, &count, sizeof count) < 0) {
        err(1, "read");
    }
    close(timer);
}

static void wait_in_poll(void) {
    poll(&(struct pollfd){never[0], POLLIN}, 1, length_ms);
}

static void wait_in_ppoll(void) {
    struct timespec time = length();
    ppoll(&(struct pollfd){never[0], POLLIN}, 1, &time, NULL);
}

static void wait_in_select(void) {
    fd_set set;
    FD_ZERO(&set);
    FD_SET(never[0], &set);
    select(never[0] + 1, &set, NULL, NULL, &(struct timeval){0, length_ms * 1000L});
}

static void wait_in_epoll(void) {
    struct epoll_event event = {EPOLLIN};
    int fd = epoll_create1(0);
    epoll_ctl(fd, EPOLL_CTL_ADD, never[0], &event);
    epoll_wait(fd, &event, 1, length_ms);
    close(fd);
}

static void draw_heavily(void) {
    static GLuint program;
    program = program ? program : paint_costly_program(length_ms);
    paint_quad(program, WHOLE_AREA);
}

/* What the main thread is to do before it wakes the render thread. */
static _Atomic(void (*)(void)) errand;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static atomic_int is_woken;
static atomic_bool has_ended;

static void wake(void) {
    pthread_mutex_lock(&mutex);
    is_woken = true;
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
    syscall(SYS_futex, &is_woken, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

static void run_event_loop(void) {
    while (!has_ended) {
        poll(&(struct pollfd){never[0], POLLIN}, 1, 1);
        void (*work)(void) = atomic_exchange(&errand, NULL);
        if (work) {
            work();
            wake();
        }
    }
}

static void await(void (*work)(void)) {
    pthread_mutex_lock(&mutex);
    errand = work;
    while (!is_woken) {
        pthread_cond_wait(&condition, &mutex);
    }
    is_woken = false;
    pthread_mutex_unlock(&mutex);
}

static void await_event(void) {
    await(wait_in_poll);
}

static void await_event_by_futex(void) {
    errand = wait_in_poll;
    while (!atomic_exchange(&is_woken, false)) {
        syscall(SYS_futex, &is_woken, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0);
    }
}

static void await_busy_main(void) {
    await(compute);
}

/* Cheap for the driver, and much for vhud to keep track of. */
static void allocate_often(void) {
    static GLuint renderbuffer;
    if (!renderbuffer) {
        glGenRenderbuffers(1, &renderbuffer);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    }
    for (int i = 0; i < 5000; i++) {
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB565, 4, 4);
    }
}

static const struct {
    const char *name;
    void (*spend)(void);
} ways[] = {
    {"cpu", compute},
    {"usleep", sleep_plainly},
    {"empty_poll", sleep_in_poll},
    {"read", read_slowly},
    {"poll", wait_in_poll},
    {"ppoll", wait_in_ppoll},
    {"select", wait_in_select},
    {"epoll", wait_in_epoll},
    {"gpu", draw_heavily},
    {"storage", allocate_often},
    {"condition", await_event},
    {"futex", await_event_by_futex},
    {"busy_main", await_busy_main},
};

static void spend(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        if (strcmp(ways[i].name, name) == 0) {
            ways[i].spend();
            return;
        }
    }
    errx(1, "there is no way '%s'", name);
}

static void *draw_frames(void *unused) {
    const char *way = getenv("TEST_WAY");
    struct window *window = window_create(&(struct window_options){
        .platform = getenv("TEST_PLATFORM"), .width = 640, .height = 480, .gles_major = 2});
    if (!window || !way) {
        errx(1, "it needs a window and TEST_WAY");
    }
    paint_set_up();
    for (int frame = 1; frame <= told_number("TEST_FRAMES", 12); frame++) {
        paint_clear(0);
        if (frame % told_number("TEST_EVERY", 1) == 0) {
            spend(way);
        }
        paint_fill((struct area){0.4F, 0.4F, 0.2F, 0.2F}, 0x4080c0);
        window_swap(window);
    }
    window_destroy(window);
    has_ended = true;
    return unused;
}

int main(void) {
    pthread_t thread;
    length_ms = told_number("TEST_MS", 40);
    if (pipe(never) != 0) {
        err(1, "pipe");
    }
    if (!getenv("TEST_THREAD")) {
        draw_frames(NULL);
    } else if (pthread_create(&thread, NULL, draw_frames, NULL) == 0) {
        run_event_loop();
        pthread_join(thread, NULL);
    }
    return 0;
}
