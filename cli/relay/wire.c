#include "cli/relay/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_KEPT_BYTES = 1 << 20,
    MAX_READS = 32, /* at a time, so that one busy wire cannot starve the others */
};

void wire_put(struct text *out, uint32_t type, uint32_t channel, const void *payload, size_t size) {
    char header[WIRE_HEADER_SIZE];
    bytes_store_32(header, type);
    bytes_store_32(header + 4, channel);
    bytes_store_32(header + 8, (uint32_t)size);
    text_append_bytes(out, header, sizeof header);
    text_append_bytes(out, payload, size);
}

struct wire wire_open(int in_fd, int out_fd) {
    fcntl(in_fd, F_SETFL, O_NONBLOCK);
    fcntl(out_fd, F_SETFL, O_NONBLOCK);
    return (struct wire){in_fd, out_fd};
}

void wire_close(struct wire *wire) {
    close(wire->in_fd);
    if (wire->out_fd != wire->in_fd) {
        close(wire->out_fd);
    }
    text_finish(&wire->in);
    text_finish(&wire->out);
    *wire = (struct wire){-1, -1};
}

struct pollfd wire_poll(const struct wire *wire) {
    return (struct pollfd){wire->in_fd, (short)(POLLIN | (wire->out.length ? POLLOUT : 0))};
}

static void drop_front(struct text *text, size_t *done) {
    if (*done == text->length) {
        (text->capacity > MAX_KEPT_BYTES ? text_finish : text_clear)(text);
        *done = 0;
    } else if (*done > text->length / 2) {
        text->length -= *done;
        memmove(text->data, text->data + *done, text->length + 1);
        *done = 0;
    }
}

bool wire_receive(struct wire *wire) {
    if (wire->in.failed) {
        return false;
    }
    drop_front(&wire->in, &wire->taken);
    char chunk[64 << 10];
    for (int reads = 0; reads < MAX_READS; reads++) {
        ssize_t size = read(wire->in_fd, chunk, sizeof chunk);
        if (size <= 0) {
            return reads > 0 || (size < 0 && errno == EAGAIN);
        }
        text_append_bytes(&wire->in, chunk, (size_t)size);
    }
    return true;
}

bool wire_flush(struct wire *wire) {
    struct text *out = &wire->out;
    if (out->failed || !out->length) {
        return !out->failed;
    }
    ssize_t size = write(wire->out_fd, out->data + wire->sent, out->length - wire->sent);
    if (size < 0) {
        return errno == EAGAIN;
    }
    wire->sent += (size_t)size;
    drop_front(out, &wire->sent);
    return true;
}

struct cursor wire_unread(const struct wire *wire) {
    const char *start = text_string(&wire->in);
    return (struct cursor){start + wire->taken, start + wire->in.length};
}

bool wire_take_message(struct wire *wire, struct wire_message *message) {
    struct cursor unread = wire_unread(wire);
    struct cursor header = cursor_take(&unread, WIRE_HEADER_SIZE);
    if (unread.failed) {
        return false;
    }
    uint32_t size = bytes_load_32(header.at + 8);
    wire->in.failed |= size > WIRE_MAX_PAYLOAD;
    *message = (struct wire_message){bytes_load_32(header.at), bytes_load_32(header.at + 4),
                                     cursor_take(&unread, size)};
    wire->taken += unread.failed ? 0 : WIRE_HEADER_SIZE + size;
    return !unread.failed;
}
