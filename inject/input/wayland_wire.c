#include "inject/input/wayland_wire.h"

#include "base/number.h"
#include "inject/input/wayland_proxies.h"

#include <string.h>

enum {
    MAX_DISPLAYS = 8,
    HEADER_BYTES = 8,
};

/* libwayland reads under a lock of its own, which therefore guards the position in the stream. */
struct wire {
    _Atomic(struct wl_display *) display;
    atomic_int fd_plus_one; /* 0 for none */
    uint32_t start[3];      /* of the message: its object, its size and opcode, an argument */
    size_t received;        /* of its bytes */
};

static struct wire wires[MAX_DISPLAYS];

void wayland_wire_add(struct wl_display *display) {
    for (size_t i = 0; i < MAX_DISPLAYS; i++) {
        if (wires[i].display == display) {
            return;
        }
    }
    for (struct wire *wire = wires; wire < wires + MAX_DISPLAYS; wire++) {
        if (atomic_compare_exchange_strong(&wire->display, &(struct wl_display *){NULL}, display)) {
            wire->received = 0;
            wire->fd_plus_one = WAYLAND(wl_display_get_fd)(display) + 1;
            return;
        }
    }
}

void wayland_wire_remove(const struct wl_display *display) {
    for (struct wire *wire = wires; wire < wires + MAX_DISPLAYS; wire++) {
        if (wire->display == display) {
            wire->fd_plus_one = 0;
            wire->display = NULL;
        }
    }
}

static size_t message_size(const struct wire *wire) {
    return wire->received < HEADER_BYTES ? HEADER_BYTES
                                         : MAX_OF((size_t)wire->start[1] >> 16, HEADER_BYTES);
}

/* A read may end anywhere in a message. */
static void follow(struct wire *wire, const char *bytes, size_t size) {
    while (size) {
        size_t step = MIN_OF(size, message_size(wire) - wire->received);
        if (wire->received < sizeof wire->start) {
            memcpy((char *)wire->start + wire->received, bytes,
                   MIN_OF(step, sizeof wire->start - wire->received));
        }
        wire->received += step;
        bytes += step;
        size -= step;
        if (wire->received < message_size(wire)) {
            continue;
        }
        if (wire->received <= sizeof wire->start) {
            wayland_proxies_note_received(wire->display, wire->start[0], wire->start[1] & 0xffff,
                                          wire->start[2]);
        }
        wire->received = 0;
    }
}

void wayland_wire_note(int fd, const struct msghdr *message, size_t size) {
    for (struct wire *wire = wires; wire < wires + MAX_DISPLAYS; wire++) {
        if (wire->fd_plus_one != fd + 1) {
            continue;
        }
        for (size_t i = 0; size && i < message->msg_iovlen; i++) {
            size_t part = MIN_OF(size, message->msg_iov[i].iov_len);
            follow(wire, message->msg_iov[i].iov_base, part);
            size -= part;
        }
        return;
    }
}
