#include "cli/relay/relay.h"

#include "base/file.h"
#include "base/log.h"
#include "base/real_time.h"
#include "cli/relay/keeper.h"
#include "cli/relay/relayed.h"
#include "inject/control/address.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    TICK_MS = 50,
    /* Beyond it the apps are not read, and one that streams then gives this relay up. */
    MAX_UNSENT_BYTES = 4 << 20,
};

static struct wire server;
static struct relayed channels[WIRE_MAX_CHANNELS];

static struct relayed *find_channel(uint32_t number) {
    for (size_t i = 0; i < WIRE_MAX_CHANNELS; i++) {
        if (channels[i].number == number) {
            return &channels[i];
        }
    }
    return NULL;
}

static void list_apps(void) {
    pid_list pids = {0};
    struct text list = {0};
    address_list(&pids);
    ARRAY_FOR_EACH (pid, &pids) {
        bytes_put_number(&list, (uint64_t)*pid);
        bytes_put_text(&list, address_name_program(*pid).text);
    }
    wire_put(&server.out, WIRE_LIST, 0, text_string(&list), list.length);
    text_finish(&list);
    ARRAY_FINISH(&pids);
}

static void obey(struct wire_message message) {
    static const char too_many[] = "the relay has too many connections";
    struct relayed *channel = message.channel ? find_channel(message.channel) : NULL;
    if (message.type == WIRE_LIST) {
        list_apps();
    } else if (channel && message.type == WIRE_DATA) {
        text_append_bytes(&channel->wire.out, message.payload.at, cursor_left(&message.payload));
        text_append(&channel->wire.out, "\n");
    } else if (channel && message.type == WIRE_CLOSE) {
        relayed_close(channel);
    } else if (message.type <= WIRE_LAUNCH && find_channel(0)) {
        relayed_open(find_channel(0), message, &server.out);
    } else if (message.type <= WIRE_LAUNCH) {
        wire_put(&server.out, WIRE_CLOSE, message.channel, too_many, sizeof too_many - 1);
    }
}

/* False once the server has gone. */
static bool serve_once(int64_t *heard_ns) {
    struct pollfd polled[2 + WIRE_MAX_CHANNELS] = {
        {server.in_fd, POLLIN}, {server.out.length ? server.out_fd : -1, POLLOUT}};
    struct relayed *open[WIRE_MAX_CHANNELS];
    size_t count = 0;
    for (size_t i = 0; server.out.length < MAX_UNSENT_BYTES && i < WIRE_MAX_CHANNELS; i++) {
        if (channels[i].number) {
            polled[2 + count] = wire_poll(&channels[i].wire);
            open[count++] = &channels[i];
        }
    }
    poll(polled, 2 + count, TICK_MS);
    for (size_t i = 0; i < count; i++) {
        relayed_serve(open[i], polled[2 + i].revents, &server.out);
    }
    if (polled[0].revents) {
        *heard_ns = real_time_ns();
        if (!wire_receive(&server)) {
            return false;
        }
    }
    for (struct wire_message message; wire_take_message(&server, &message);) {
        obey(message);
    }
    return wire_flush(&server);
}

int relay_run(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], KEEPER_OPTION) == 0) {
        return keeper_run(argv[2]);
    }
    if (argc > 1 || isatty(STDIN_FILENO)) {
        log_message(
            "vhud serve starts the relay by itself; to run an app of that name: vhud -- relay");
        return 2;
    }
    signal(SIGPIPE, SIG_IGN);
    server = wire_open(STDIN_FILENO, STDOUT_FILENO);
    text_append(&server.out, "\n" WIRE_HELLO_START WIRE_OWN_VERSION "\n");
    /* A cut cable closes nothing, and an app that a viewer froze resumes only when this ends. */
    int64_t heard_ns = real_time_ns();
    while (serve_once(&heard_ns) && real_time_ns() - heard_ns < WIRE_TIMEOUT_S * NS_PER_SECOND) {
    }
    return 0;
}
