#include "inject/input/input_thread.h"

#include "base/array.h"
#include "base/thread.h"

#include <poll.h>
#include <sys/socket.h>

enum {
    /* poll does not return when a descriptor is closed, and keeps the file and its grabs alive. */
    CHECK_INTERVAL_MS = 500
};

static void send_byte(const struct descriptor *end) {
    if (descriptor_is_ours(end)) {
        send(end->fd, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    }
}

static void wait_on(const struct descriptor *end, int other, int timeout_ms) {
    char bytes[256];
    struct pollfd files[] = {{descriptor_is_ours(end) ? end->fd : -1, POLLIN}, {other, POLLIN}};
    if (poll(files, COUNT_OF(files), timeout_ms) > 0 && files[0].revents &&
        descriptor_is_ours(end)) {
        recv(end->fd, bytes, sizeof bytes, MSG_DONTWAIT);
    }
}

static void *run(void *data) {
    struct input_thread *thread = data;
    while (!thread->must_stop) {
        int wait_ms = thread->serve(thread->data, CHECK_INTERVAL_MS);
        if (wait_ms == INPUT_THREAD_ENDS) {
            break;
        }
        wait_on(&thread->inner, thread->source, wait_ms);
    }
    input_thread_notify(thread);
    return NULL;
}

bool input_thread_start(struct input_thread *thread, const char *name, int source,
                        input_thread_serve *serve, void *data) {
    int ends[2];
    *thread = (struct input_thread){.source = source, .serve = serve, .data = data};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    descriptor_adopt(&thread->inner, ends[0]);
    descriptor_adopt(&thread->outer, ends[1]);
    thread->is_started = thread_start(&thread->thread, name, run, thread);
    return thread->is_started;
}

void input_thread_stop(struct input_thread *thread) {
    if (thread->is_started) {
        thread->must_stop = true;
        input_thread_wake(thread);
        pthread_join(thread->thread, NULL);
        thread->is_started = false;
    }
    descriptor_close(&thread->inner);
    descriptor_close(&thread->outer);
}

bool input_thread_is_intact(const struct input_thread *thread) {
    return descriptor_is_ours(&thread->inner) && descriptor_is_ours(&thread->outer);
}

void input_thread_wake(const struct input_thread *thread) {
    send_byte(&thread->outer);
}

void input_thread_notify(const struct input_thread *thread) {
    send_byte(&thread->inner);
}

void input_thread_wait(const struct input_thread *thread, int timeout_ms) {
    /* A socket whose peer is closed would never let it sleep. */
    wait_on(input_thread_is_intact(thread) ? &thread->outer : &(struct descriptor){0}, -1,
            timeout_ms);
}
