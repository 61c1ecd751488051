#include "inject/control/server.h"

#include "base/fork.h"
#include "base/log.h"
#include "base/real_time.h"
#include "base/thread.h"
#include "inject/control/address.h"
#include "inject/control/client.h"
#include "inject/control/status.h"
#include "inject/control/viewers.h"
#include "profiler/recording/stream.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* It looks for answers, since a wake-up would cost the render thread a system call. */
enum {
    BUSY_POLL_MS = 5,
    STREAM_POLL_MS = 20,
    IDLE_POLL_MS = 2000,
    FILE_CHECK_MS = 1000,
    EXIT_TIMEOUT_MS = 500,
    MAX_CLIENTS = 32,
};

static struct descriptor listener;
static struct sockaddr_un address;
static struct client clients[MAX_CLIENTS];
static void (*run_requests_callback)(void);
static atomic_bool is_listening;
static pthread_t thread;
static atomic_bool must_stop;
static atomic_bool is_busy;
static atomic_bool must_end;
static int64_t tidies_until_ns; /* after a client that may have left something under way */

/* Under another name until it listens, or it could be swept away as stale. */
static bool listen_at_address(struct error *error) {
    struct sockaddr_un draft = address;
    text_format_more(draft.sun_path, sizeof draft.sun_path, "~");
    unlink(draft.sun_path);
    bool listens = descriptor_adopt(
                       &listener, socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) &&
                   bind(listener.fd, (const struct sockaddr *)&draft, sizeof draft) == 0 &&
                   chmod(draft.sun_path, 0600) == 0 && listen(listener.fd, 2 * MAX_CLIENTS) == 0 &&
                   rename(draft.sun_path, address.sun_path) == 0;
    if (!listens) {
        error_format(error, "cannot listen at '%s': %s", address.sun_path, strerror(errno));
        descriptor_close(&listener);
    }
    return listens;
}

/* The client that has been silent longest gives way. */
static struct client *find_slot(void) {
    struct client *slot = NULL;
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++) {
        if (!client->request && !client->viewer &&
            (!slot || client->last_active_ns < slot->last_active_ns)) {
            slot = client;
        }
    }
    return slot;
}

static void accept_client(void) {
    int fd = accept4(listener.fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0) {
        /* With no descriptor left, the listener stays ready. */
        poll(NULL, 0, BUSY_POLL_MS);
        return;
    }
    struct client *slot = find_slot();
    if (slot) {
        client_close(slot);
        client_open(slot, fd, NULL);
        return;
    }
    struct client refused;
    client_open(&refused, fd, "too many clients are waiting for answers");
    client_serve(&refused, 0);
    client_close(&refused);
}

/* Says whether anything happened. */
static bool serve_once(void) {
    struct pollfd polled[MAX_CLIENTS + 1];
    bool has_work = real_time_ns() < tidies_until_ns;
    bool has_stream = false;
    bool has_pending_reply = false;
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        const struct client *client = &clients[i];
        polled[i] =
            (struct pollfd){client->socket.is_open ? client->socket.fd : -1, client_events(client)};
        has_work |= client->request || client->in.length;
        has_stream |= client->streaming.is_on;
        has_pending_reply |= client_has_pending_reply(client);
    }
    polled[MAX_CLIENTS] = (struct pollfd){listener.fd, POLLIN};
    is_busy = has_pending_reply;
    bool is_last_round = must_end;
    int ready = poll(polled, MAX_CLIENTS + 1,
                     has_work     ? BUSY_POLL_MS
                     : has_stream ? STREAM_POLL_MS
                                  : IDLE_POLL_MS);
    is_busy |= ready > 0;
    if ((has_work || has_stream) && !must_end) {
        run_requests_callback();
    }
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++) {
        bool had_output = client->out.length > 0;
        bool has_left_work = client->viewer || (client->request && !client->is_watching);
        if (client->socket.is_open) {
            client_serve(client, polled[client - clients].revents);
        }
        if (has_left_work && !client->socket.is_open) {
            tidies_until_ns = real_time_ns() + NS_PER_SECOND;
        }
        if (is_last_round && !had_output && !client->out.length) {
            client_close(client);
        }
    }
    if (polled[MAX_CLIENTS].revents && descriptor_is_ours(&listener)) {
        accept_client();
    }
    return ready != 0 || has_work;
}

/* The app may have closed it, or a cleaner of /tmp removed it. */
static bool is_listener_lost(void) {
    static int64_t next_check_ns;
    if (!descriptor_is_ours(&listener)) {
        return true;
    }
    if (real_time_ns() < next_check_ns) {
        return false;
    }
    next_check_ns = real_time_ns() + FILE_CHECK_MS * NS_PER_MS;
    /* In this order, since server_end removes the file too. */
    return access(address.sun_path, F_OK) != 0 && !must_end;
}

/* Or a viewer would count as present for ever, and its freeze would never end. */
static void close_clients(void) {
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++) {
        client_close(client);
    }
}

static void *run(void *unused) {
    pid_list others = {0};
    address_list(&others);
    ARRAY_FINISH(&others);
    struct error error;
    while ((serve_once() || !thread_app_has_ended()) && !must_stop) {
        if (is_listener_lost()) {
            log_debug(LOG_APP, "the control socket was closed or removed, so vhud makes it again");
            descriptor_close(&listener);
            if (!address_of(getpid(), &address, &error) || !listen_at_address(&error)) {
                log_message("vhud ctl is off: %s", error.text);
                close_clients();
                break;
            }
        }
    }
    is_busy = false;
    return unused;
}

static void close_sockets(void) {
    descriptor_close(&listener);
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++) {
        descriptor_close(&client->socket);
        *client = (struct client){0};
    }
}

static void reset_after_fork(void) {
    is_listening = false;
    close_sockets();
    is_busy = false;
    request_forget_all();
    client_forget_run();
    stream_forget_all();
    viewers_forget_all();
    status_reset();
}

void server_start(void (*run_requests)(void)) {
    fork_add_reset(reset_after_fork);
    run_requests_callback = run_requests;
    struct error error = {"cannot start a thread"};
    is_listening = address_of(getpid(), &address, &error) && listen_at_address(&error);
    if (!is_listening || !thread_start(&thread, "control", run, NULL)) {
        log_message("vhud ctl is off: %s", error.text);
        server_end();
    }
}

void server_end(void) {
    if (!is_listening || fork_skipped_resets()) {
        return;
    }
    is_listening = false;
    must_end = true;
    unlink(address.sun_path);
    for (int ms = 0; is_busy && ms < EXIT_TIMEOUT_MS; ms++) {
        poll(NULL, 0, 1);
    }
}

void server_stop(void) {
    if (!is_listening || fork_skipped_resets()) {
        return;
    }
    must_stop = true;
    server_end();
    /* That ends the thread's poll. */
    if (descriptor_is_ours(&listener)) {
        shutdown(listener.fd, SHUT_RDWR);
    }
    pthread_join(thread, NULL);
    close_sockets();
}
