/*
 * vhud-serve, which `vhud serve` becomes. It is a program of its own, so that a board needs no
 * HTTP library. Usage: vhud-serve VHUD PID PORT [DESTINATION], with 0 for no pid or any port.
 */
#include "base/log.h"
#include "base/real_time.h"
#include "cli/serve/apps.h"
#include "cli/serve/board.h"
#include "cli/serve/http.h"
#include "cli/serve/viewers.h"

#include <signal.h>
#include <stdio.h>

enum {
    TICK_MS = 50,
    FIRST_FRAME_S = 10, /* for an app that was started just before */
    EXIT_BAD_INPUT = 2,
};

static void serve_once(void) {
    int timeout_ms = TICK_MS;
    struct pollfd polled[] = {board_poll(), http_poll(&timeout_ms)};
    poll(polled, 2, timeout_ms);
    board_serve();
    http_serve();
    apps_poll(viewers_sweep());
    board_flush();
}

static bool watch_app(uint64_t pid, struct error *error) {
    int64_t deadline_ns = real_time_ns() + FIRST_FRAME_S * NS_PER_SECOND;
    while (!apps_find(pid) && real_time_ns() < deadline_ns) {
        serve_once();
    }
    if (!apps_find(pid)) {
        return FAIL(error, "process %llu has no overlay running; see vhud list",
                    (unsigned long long)pid);
    }
    viewers_suggest(apps_find(pid));
    apps_watch(apps_find(pid));
    return true;
}

int main(int argc, char **argv) {
    uint64_t pid;
    uint64_t port;
    if (argc < 4 || !text_parse_count(argv[2], &pid) || !text_parse_count(argv[3], &port)) {
        log_message("this program is started by vhud serve");
        return EXIT_BAD_INPUT;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct error error;
    struct board_options board = {argv[4], argv[1], apps_update};
    if (!http_start((uint16_t)port, &error) || !board_connect(board, &error) ||
        (pid && !watch_app(pid, &error))) {
        log_message("%s", error.text);
        return EXIT_BAD_INPUT;
    }
    puts(http_address());
    fflush(stdout);
    for (;;) {
        serve_once();
    }
}
