/*
 * Once a file named "go" exists, closes every descriptor that was opened after its window, and
 * gives the numbers to sockets of its own, each with a message waiting. Once "done" exists, it says
 * how many of them have been read, written or closed.
 */
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SOCKETS = 40
};

static int first_free;
static int sockets[SOCKETS];

static void set_up(void) {
    first_free = dup(STDOUT_FILENO);
    close(first_free);
}

static void reuse(void) {
    closefrom(first_free);
    for (int i = 0; i < SOCKETS; i += 2) {
        socketpair(AF_UNIX, SOCK_STREAM, 0, &sockets[i]);
    }
    for (int i = 0; i < SOCKETS; i++) {
        send(sockets[i], "data", 4, 0);
    }
    puts("reused");
}

static void check(void) {
    int harmed = 0;
    for (int i = 0; i < SOCKETS; i++) {
        char bytes[8];
        harmed += recv(sockets[i], bytes, sizeof bytes, MSG_DONTWAIT) != 4 ||
                  send(sockets[i], "", 0, MSG_NOSIGNAL) != 0;
    }
    printf("%d harmed\n", harmed);
    exit(0);
}

static void draw(int frame) {
    (void)frame;
    glClear(GL_COLOR_BUFFER_BIT);
    if (unlink("go") == 0) {
        reuse();
    }
    if (unlink("done") == 0) {
        check();
    }
}

const struct scene scene = {set_up, draw};
