/*
 * After its third frame it draws one more for each byte on its standard input, and sleeps in
 * between. Each frame has a colour of its own, under a red stripe.
 */
#include "tests/programs/support/scene.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void draw(int frame) {
    paint_clear((unsigned)frame * 0x10);
    paint_fill((struct area){0, 0.5F, 1, 0.25F}, 0xff0000);
}

static void present(int frame) {
    scene_swap();
    if (frame < 3) {
        return;
    }
    printf("idle after frame %d\n", frame);
    fflush(stdout);
    poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, -1);
    if (read(STDIN_FILENO, &(char){0}, 1) != 1) {
        exit(0);
    }
}

const struct scene scene = {NULL, draw, present};
