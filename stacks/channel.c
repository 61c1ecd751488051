#include "stacks/channel.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

enum {
    LENGTH_SIZE = 4,
    MAX_MESSAGE_BYTES = 128 << 20,
    POLL_MS = 50,
};

struct text *channel_begin(struct channel *channel) {
    text_clear(&channel->outgoing);
    text_append_bytes(&channel->outgoing, (char[LENGTH_SIZE]){0}, LENGTH_SIZE);
    return &channel->outgoing;
}

static bool wait_until_ready(const struct channel *channel, short event) {
    struct pollfd watched = {channel->socket.fd, event};
    while (poll(&watched, 1, channel->must_give_up ? POLL_MS : -1) <= 0) {
        if (!descriptor_is_ours(&channel->socket) ||
            (channel->must_give_up && channel->must_give_up())) {
            return false;
        }
    }
    return true;
}

bool channel_send(struct channel *channel) {
    struct text *message = &channel->outgoing;
    if (message->failed) {
        return false;
    }
    bytes_store_32(message->data, (uint32_t)(message->length - LENGTH_SIZE));
    size_t done = 0;
    while (done < message->length && descriptor_is_ours(&channel->socket)) {
        ssize_t size = send(channel->socket.fd, message->data + done, message->length - done,
                            MSG_DONTWAIT | MSG_NOSIGNAL);
        if (size >= 0) {
            done += (size_t)size;
        } else if (errno != EAGAIN || !wait_until_ready(channel, POLLOUT)) {
            return false;
        }
    }
    return done == message->length;
}

/* The two sides take turns, so nothing follows a message. */
bool channel_receive(struct channel *channel, struct cursor *message) {
    struct text *bytes = &channel->incoming;
    text_clear(bytes);
    size_t length = 0;
    while (bytes->length < LENGTH_SIZE + length) {
        char chunk[16 << 10];
        if (!wait_until_ready(channel, POLLIN) || !descriptor_is_ours(&channel->socket)) {
            return false;
        }
        ssize_t size = recv(channel->socket.fd, chunk, sizeof chunk, MSG_DONTWAIT);
        if (size <= 0) {
            return false;
        }
        text_append_bytes(bytes, chunk, (size_t)size);
        length = bytes->length < LENGTH_SIZE ? 0 : bytes_load_32(bytes->data);
        if (bytes->failed || length > MAX_MESSAGE_BYTES) {
            return false;
        }
    }
    *message = (struct cursor){bytes->data + LENGTH_SIZE, bytes->data + LENGTH_SIZE + length};
    return true;
}

void channel_close(struct channel *channel) {
    /* A child that was made without the fork handlers may hold a copy. */
    if (descriptor_is_ours(&channel->socket)) {
        shutdown(channel->socket.fd, SHUT_RDWR);
    }
    descriptor_close(&channel->socket);
    text_finish(&channel->outgoing);
    text_finish(&channel->incoming);
}
