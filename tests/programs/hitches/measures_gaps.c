/*
 * Each frame reads the clock in a loop for a sixtieth of a second, and makes 100 small uploads. At
 * the end it prints two means in µs: what a frame lost to gaps in that loop and to GL, without the
 * slowest tenth, and what the process's other threads took.
 */
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    FIRST_FRAME = 30,
    FRAMES = 100,
    FRAME_NS = 1000 * 1000 * 1000 / 60,
    MIN_GAP_NS = 500,
    UPLOADS = 100,
};

static long long lost_ns[FRAMES];
static long long others_began_ns;

static long long read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long read_others_ns(void) {
    return read_ns(CLOCK_PROCESS_CPUTIME_ID) - read_ns(CLOCK_THREAD_CPUTIME_ID);
}

static long long spin(void) {
    long long gaps_ns = 0;
    long long last_ns = read_ns(CLOCK_MONOTONIC);
    for (long long end_ns = last_ns + FRAME_NS; last_ns < end_ns;) {
        long long now_ns = read_ns(CLOCK_MONOTONIC);
        gaps_ns += now_ns - last_ns >= MIN_GAP_NS ? now_ns - last_ns : 0;
        last_ns = now_ns;
    }
    return gaps_ns;
}

static int compare(const void *first, const void *second) {
    long long difference = *(const long long *)first - *(const long long *)second;
    return (difference > 0) - (difference < 0);
}

static void report(void) {
    const int kept = FRAMES - FRAMES / 10;
    long long sum_ns = 0;
    qsort(lost_ns, FRAMES, sizeof *lost_ns, compare);
    for (int i = 0; i < kept; i++) {
        sum_ns += lost_ns[i];
    }
    printf("%.1f %.1f\n", (double)sum_ns / kept / 1e3,
           (double)(read_others_ns() - others_began_ns) / FRAMES / 1e3);
    exit(0);
}

static void draw(int frame) {
    static const char vertices[256];
    if (frame == 1) {
        paint_new_buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
    }
    others_began_ns = frame == FIRST_FRAME ? read_others_ns() : others_began_ns;
    if (frame == FIRST_FRAME + FRAMES) {
        report();
    }
    long long gaps_ns = spin();
    long long began_ns = read_ns(CLOCK_MONOTONIC);
    for (int i = 0; i < UPLOADS; i++) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof vertices, vertices);
    }
    scene_swap();
    if (frame >= FIRST_FRAME) {
        lost_ns[frame - FIRST_FRAME] = gaps_ns + read_ns(CLOCK_MONOTONIC) - began_ns;
    }
}

static void skip_swap(int frame) {
    (void)frame;
}

const struct scene scene = {NULL, draw, skip_swap, .never_rests = true};
