/*
 * Uses all of vhud.h. Frame 20 stutters, with 40 more draws.
 *   TEST_LABEL    the text of its marks, scopes and second counter
 *   TEST_COMMAND  what it has vhud run in frame 5
 *   TEST_CRASH    the frame that it crashes in, once the second before is safe
 *   TEST_ASK      "yes" to print what vhud tells it
 */
#include "include/vhud.h"
#include "tests/programs/support/scene.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    STUTTER_FRAME = 20
};

static const char *label;

static void set_up(void) {
    label = getenv("TEST_LABEL") ? getenv("TEST_LABEL") : "level";
}

static void *load(void *unused) {
    pthread_setname_np(pthread_self(), "loader");
    vhud_cpu_begin("decode");
    usleep(2000);
    vhud_cpu_end();
    return unused;
}

static void stutter(void) {
    pthread_t thread;
    vhud_cpu_begin("wait for the loader");
    pthread_create(&thread, NULL, load, NULL);
    pthread_join(thread, NULL);
    usleep(300 * 1000);
    vhud_cpu_end();
    for (int i = 0; i < 40; i++) {
        paint_fill((struct area){0, 0, 0.1F, 0.1F}, 0xff0000);
    }
}

static void print_counter(const char *name) {
    double value = -1;
    int is_known = vhud_get_counter(name, &value);
    printf("%s %d %g\n", name, is_known, value);
}

static void talk(int frame) {
    if (frame % 10 == 0) {
        vhud_mark(label);
    }
    vhud_set_counter("enemies", frame * 0.5);
    vhud_set_counter(label, -1);
    int is_taken = frame == 5 && getenv("TEST_COMMAND") && vhud_command(getenv("TEST_COMMAND"));
    if (frame == 5 && scene_is_told("TEST_ASK", "yes")) {
        printf("present %d taken %d\n", vhud_is_present(), is_taken);
        print_counter("frame");
        print_counter("draws");
        print_counter("enemies");
        print_counter("nonsense");
    }
}

static void draw(int frame) {
    if (frame == scene_told_number("TEST_CRASH", 0)) {
        sleep(1);
        raise(SIGSEGV);
    }
    talk(frame);
    vhud_cpu_begin(label);
    vhud_gpu_begin("world");
    paint_clear(0);
    paint_fill(WHOLE_AREA, 0x203040);
    vhud_gpu_begin(label);
    paint_fill((struct area){0.5F, 0.5F, 0.2F, 0.2F}, 0x00ff00);
    vhud_gpu_end();
    vhud_gpu_end();
    if (frame == STUTTER_FRAME) {
        stutter();
    }
    vhud_cpu_end();
}

const struct scene scene = {set_up, draw};
