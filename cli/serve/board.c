#include "cli/serve/board.h"

#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_RETRY_S = 8,
    MAX_BYTES_BEFORE_HELLO = 64 << 10, /* a login script may print something */
    ENDING_MS = 200,
};

static struct board_options options;
static pid_t child; /* 0 while there is none */
static struct wire wire = {-1, -1};
static bool has_hello;
static struct error problem;
static struct error old_version; /* what a vhud with no relay said of itself */
static int64_t heard_ns;
static int64_t next_list_ns;
static int64_t next_try_ns;
static int retry_s;

static uint32_t last_channel;
static struct channel {
    uint32_t number;
    struct channel_listener listener;
} channels[WIRE_MAX_CHANNELS];

static struct channel *find_channel(uint32_t number) {
    for (size_t i = 0; i < WIRE_MAX_CHANNELS; i++) {
        if (channels[i].number == number) {
            return &channels[i];
        }
    }
    return NULL;
}

static void deliver(struct wire_message message) {
    struct channel *channel = message.channel ? find_channel(message.channel) : NULL;
    if (channel) {
        struct channel_listener listener = channel->listener;
        channel->number = message.type == WIRE_CLOSE ? 0 : channel->number;
        listener.notify(listener.data, message);
    } else if (message.type == WIRE_LIST) {
        options.on_list(message.payload);
    }
}

static int spawn_relay(int fd) {
    /* A vhud that has no relay still tells its version. */
    char remote[2 * sizeof(struct error)];
    text_format(remote, sizeof remote, "%s --version && exec %s relay", options.program,
                options.program);
    /* Without these, a try that meets a silent network would hang, and no other would follow. */
    char *over_ssh[] = {"ssh",
                        "-T",
                        "-oConnectTimeout=10",
                        "-oServerAliveInterval=5",
                        "--",
                        (char *)options.destination,
                        remote,
                        NULL};
    char *here[] = {(char *)options.program, "relay", NULL};
    char **arguments = options.destination ? over_ssh : here;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fd, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO);
    /* Ctrl+Z must not stop the relay too, which alone ends a freeze. ssh may need the terminal. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, options.destination ? 0 : POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void start(void) {
    int ends[2];
    int failure = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!failure) {
        failure = spawn_relay(ends[1]);
        close(ends[1]);
        wire = wire_open(ends[0], ends[0]);
    }
    if (failure) {
        error_format(&problem, "cannot run %s: %s", options.destination ? "ssh" : options.program,
                     strerror(failure));
        wire_close(&wire);
        child = 0;
    }
    old_version.text[0] = '\0';
    retry_s = CLAMP(2 * retry_s, 1, MAX_RETRY_S);
    next_try_ns = real_time_ns() + retry_s * NS_PER_SECOND;
}

/* Returns its exit status, or -1 if it had to be killed. */
static int end_child(void) {
    wire_close(&wire);
    int status = 0;
    for (int ms = 0; waitpid(child, &status, WNOHANG) == 0; ms++) {
        if (ms == ENDING_MS) {
            kill(child, SIGKILL);
        }
        poll(NULL, 0, 1);
    }
    child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static const char *place(void) {
    return options.destination ? options.destination : "this machine";
}

static void explain_no_hello(int status) {
    const int not_found = 127;
    const int ssh_failed = 255;
    if (old_version.text[0]) {
        error_format(
            &problem,
            "%.200s has %.80s with no protocol for a viewer, and the viewer has vhud " WIRE_OWN_VERSION
            ". Install the same version on both",
            place(), old_version.text);
    } else if (status == not_found) {
        error_format(&problem, "%.200s has no '%.200s'; install vhud there, or give --remote-path",
                     place(), options.program);
    } else {
        error_format(&problem,
                     status == ssh_failed ? "ssh cannot reach %.200s"
                                          : "vhud does not start on %.200s",
                     place());
    }
}

static void lose(const char *why) {
    int status = end_child();
    if (!has_hello) {
        explain_no_hello(status);
        return;
    }
    has_hello = false;
    next_try_ns = real_time_ns() + NS_PER_SECOND;
    error_format(&problem, "the connection to %.200s %s", place(), why);
    log_message("%s; trying again", problem.text);
    const char *text = problem.text;
    for (size_t i = 0; i < WIRE_MAX_CHANNELS; i++) {
        deliver((struct wire_message){WIRE_CLOSE, channels[i].number, {text, text + strlen(text)}});
    }
}

static void take_hello(const char *version) {
    const char *protocol = strstr(version, WIRE_HELLO_PROTOCOL);
    has_hello = protocol && strcmp(protocol, WIRE_HELLO_PROTOCOL PROTOCOL_VERSION) == 0;
    if (has_hello) {
        retry_s = 0;
        next_list_ns = 0;
        return;
    }
    error_format(&problem,
                 "%.200s has vhud %.80s, and the viewer has vhud " WIRE_OWN_VERSION
                 ". Install the same version on both",
                 place(), version);
    end_child();
}

static void look_for_hello(void) {
    while (child && !has_hello) {
        struct cursor unread = wire_unread(&wire);
        const char *end = memchr(unread.at, '\n', cursor_left(&unread));
        if (!end) {
            wire.in.failed |= cursor_left(&unread) > MAX_BYTES_BEFORE_HELLO;
            return;
        }
        struct error line;
        error_format(&line, "%.*s", (int)(end - unread.at), unread.at);
        wire.taken += (size_t)(end + 1 - unread.at);
        if (text_starts_with(line.text, WIRE_HELLO_START)) {
            take_hello(line.text + strlen(WIRE_HELLO_START));
        } else if (text_starts_with(line.text, "vhud ")) {
            old_version = line;
        }
    }
}

static void receive(void) {
    struct cursor before = wire_unread(&wire);
    if (!wire_receive(&wire)) {
        lose("was closed");
        return;
    }
    struct cursor after = wire_unread(&wire);
    heard_ns = cursor_left(&after) > cursor_left(&before) ? real_time_ns() : heard_ns;
    look_for_hello();
}

bool board_connect(struct board_options given, struct error *error) {
    options = given;
    start();
    while (child && !has_hello) {
        poll((struct pollfd[]){board_poll()}, 1, -1);
        receive();
    }
    *error = problem;
    return has_hello;
}

const char *board_problem(void) {
    return has_hello ? NULL : problem.text;
}

const char *board_destination(void) {
    return options.destination;
}

struct pollfd board_poll(void) {
    return wire_poll(&wire);
}

void board_serve(void) {
    int64_t now_ns = real_time_ns();
    if (child) {
        receive();
    } else if (now_ns >= next_try_ns) {
        start();
    }
    for (struct wire_message message; has_hello && wire_take_message(&wire, &message);) {
        deliver(message);
    }
    if (has_hello && now_ns - heard_ns > WIRE_TIMEOUT_S * NS_PER_SECOND) {
        lose("has fallen silent");
    } else if (has_hello && now_ns >= next_list_ns) {
        next_list_ns = now_ns + NS_PER_SECOND;
        wire_put(&wire.out, WIRE_LIST, 0, "", 0);
    }
}

void board_flush(void) {
    if (has_hello && !wire_flush(&wire)) {
        lose("was closed");
    }
}

uint32_t board_open(enum wire_type type, struct cursor payload, struct channel_listener listener) {
    struct channel *channel = has_hello ? find_channel(0) : NULL;
    if (!channel) {
        return 0;
    }
    *channel = (struct channel){++last_channel, listener};
    wire_put(&wire.out, type, channel->number, payload.at, cursor_left(&payload));
    return channel->number;
}

uint32_t board_open_app(enum wire_type type, uint64_t pid, struct channel_listener listener) {
    struct text bytes = {0};
    bytes_put_number(&bytes, pid);
    const char *start_of_pid = text_string(&bytes);
    uint32_t channel =
        board_open(type, (struct cursor){start_of_pid, start_of_pid + bytes.length}, listener);
    text_finish(&bytes);
    return channel;
}

void board_send_line(uint32_t channel, const char *line, size_t length) {
    wire_put(&wire.out, WIRE_DATA, channel, line, length);
}

void board_close(uint32_t *channel) {
    struct channel *open = *channel ? find_channel(*channel) : NULL;
    if (open) {
        open->number = 0;
        wire_put(&wire.out, WIRE_CLOSE, *channel, "", 0);
    }
    *channel = 0;
}
