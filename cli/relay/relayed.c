#include "cli/relay/relayed.h"

#include "cli/relay/keeper.h"
#include "cli/report/live_annotator.h"
#include "inject/control/address.h"
#include "profiler/recording/entries.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

void relayed_close(struct relayed *channel) {
    if (channel->number) {
        wire_close(&channel->wire);
    }
    if (channel->annotator) {
        live_annotator_destroy(channel->annotator);
    }
    *channel = (struct relayed){0};
}

static int connect_to(uint64_t pid, struct error *error) {
    int fd = pid <= INT_MAX ? address_connect((pid_t)pid) : -1;
    if (fd < 0) {
        error_format(error, "cannot reach it: %s", strerror(errno));
    } else if (address_find_peer(fd) < 0) {
        error_format(error, "its socket is another user's");
        close(fd);
        return -1;
    }
    return fd;
}

static int launch(struct cursor order, struct error *error) {
    struct text text = {0};
    text_append_bytes(&text, order.at, cursor_left(&order));
    int fd = keeper_start(text_string(&text), error);
    text_finish(&text);
    return fd;
}

void relayed_open(struct relayed *channel, struct wire_message order, struct text *out) {
    struct error error;
    bool is_launch = order.type == WIRE_LAUNCH;
    int fd = is_launch ? launch(order.payload, &error)
                       : connect_to(cursor_number(&order.payload), &error);
    if (fd < 0) {
        wire_put(out, WIRE_CLOSE, order.channel, error.text, strlen(error.text));
        return;
    }
    *channel = (struct relayed){order.channel, wire_open(fd, fd), .awaits_greeting = !is_launch,
                                .is_stream = order.type == WIRE_OPEN_STREAM};
    if (!is_launch) {
        text_append(&channel->wire.out, "%s\n",
                    channel->is_stream ? GREETING_FOR_STREAM : GREETING_FOR_COMMANDS);
    }
}

/* The answers to one line, which end with an empty line. It fails until they are whole. */
static struct cursor take_answers(struct relayed *channel) {
    struct cursor unread = wire_unread(&channel->wire);
    size_t size = cursor_left(&unread);
    const char *end = memmem(unread.at + channel->searched, size - channel->searched, "\n\n", 2);
    channel->searched = end || size == 0 ? 0 : size - 1;
    if (!end) {
        return (struct cursor){.failed = true};
    }
    channel->wire.taken += (size_t)(end + 2 - unread.at);
    return (struct cursor){unread.at + strspn(unread.at, " "), end};
}

/* A vhud that has no viewer takes the greeting for an unknown command. */
static bool take_greeting(struct relayed *channel, struct cursor answer, struct text *out,
                          struct error *error) {
    char line[256];
    text_format(line, sizeof line, "%.*s", (int)cursor_left(&answer), answer.at);
    if (!text_starts_with(line, GREETING_ACCEPTED)) {
        const char *why = strstr(line, "\"it has ");
        why = why ? why + 1 : "it has an older vhud, with no protocol for a viewer";
        return FAIL(error, "%.*s. The viewer has vhud " WIRE_OWN_VERSION, (int)strcspn(why, "\""),
                    why);
    }
    channel->awaits_greeting = false;
    wire_put(out, WIRE_OPENED, channel->number, line, strlen(line));
    return !channel->is_stream || (channel->annotator = live_annotator_create()) ||
           FAIL(error, "out of memory");
}

static bool forward_entries(struct relayed *channel, bool has_ended, struct text *out,
                            struct error *error) {
    struct cursor unread = wire_unread(&channel->wire);
    struct cursor rest = unread;
    for (struct packed_entry entry; entries_next(&rest, &entry);) {
    }
    size_t size = (size_t)(rest.at - unread.at);
    struct text entries = {0};
    text_append_bytes(&entries, unread.at, size);
    channel->wire.taken += size;
    if (size > 0) {
        live_annotator_add(channel->annotator, unread.at, size);
    }
    (has_ended ? live_annotator_flush : live_annotator_take)(channel->annotator, &entries);
    if (entries.length) {
        wire_put(out, WIRE_DATA, channel->number, entries.data, entries.length);
    }
    bool is_whole = !entries.failed || FAIL(error, "out of memory");
    text_finish(&entries);
    return is_whole;
}

static bool forward_answers(struct relayed *channel, struct text *out, struct error *error) {
    while (!channel->annotator) {
        struct cursor answers = take_answers(channel);
        if (answers.failed) {
            break;
        }
        if (channel->awaits_greeting) {
            if (!take_greeting(channel, answers, out, error)) {
                return false;
            }
        } else if (cursor_left(&answers) <= WIRE_MAX_PAYLOAD) {
            wire_put(out, WIRE_DATA, channel->number, answers.at, cursor_left(&answers));
        } else {
            return FAIL(error, "the answer is larger than %d MiB", WIRE_MAX_PAYLOAD >> 20);
        }
    }
    return true;
}

void relayed_serve(struct relayed *channel, short events, struct text *out) {
    struct error error = {""};
    bool goes_on = !(events & ~POLLOUT) || wire_receive(&channel->wire);
    /* What a closed socket still holds is read first. */
    wire_flush(&channel->wire);
    goes_on &= forward_answers(channel, out, &error);
    if (channel->annotator) {
        goes_on &= forward_entries(channel, !goes_on, out, &error);
    }
    if (!goes_on) {
        wire_put(out, WIRE_CLOSE, channel->number, error.text, strlen(error.text));
        relayed_close(channel);
    }
}
