#include "inject/control/client.h"

#include "base/number.h"
#include "base/real_time.h"
#include "inject/control/address.h"
#include "inject/control/greeting.h"
#include "inject/control/status.h"
#include "inject/control/viewers.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    IDLE_TIMEOUT_S = 30,
    MAX_WATCHED_BYTES = 128 << 10, /* waiting for a slow reader, who then misses frames */
    MAX_KEPT_BYTES = 256 << 10,    /* since a viewer stays connected after a large answer */
};

static int64_t run_id;

static void refuse(struct client *client, const char *why) {
    answer_write_refusal(&client->out, why);
    text_append(&client->out, "\n");
}

static void refuse_and_end_input(struct client *client, const char *why) {
    refuse(client, why);
    text_clear(&client->in);
    client->input_has_ended = true;
}

void client_open(struct client *client, int fd, const char *refusal) {
    *client = (struct client){.pid = address_find_peer(fd), .last_active_ns = real_time_ns()};
    descriptor_adopt(&client->socket, fd);
    if (refusal || client->pid < 0) {
        refuse_and_end_input(client, refusal ? refusal : "only the app's own user may connect");
    }
}

void client_close(struct client *client) {
    if (client->is_watching) {
        status_end_watch();
    }
    if (client->request) {
        client->request->is_abandoned = true;
        request_release(client->request);
    }
    streaming_end(&client->streaming);
    viewers_remove(client->viewer);
    descriptor_close(&client->socket);
    text_finish(&client->in);
    text_finish(&client->out);
    *client = (struct client){0};
}

/* A viewer sends whole shaders. */
static size_t max_line_bytes(const struct client *client) {
    return client->viewer ? VIEWER_MAX_LINE_BYTES : CONTROL_MAX_LINE_BYTES;
}

static bool wants_input(const struct client *client) {
    return !client->input_has_ended && !client_has_pending_reply(client) &&
           client->in.length <= max_line_bytes(client);
}

short client_events(const struct client *client) {
    return (short)((wants_input(client) ? POLLIN : 0) | (client->out.length ? POLLOUT : 0));
}

static void receive(struct client *client) {
    char chunk[16 << 10];
    ssize_t size = recv(client->socket.fd, chunk, sizeof chunk, 0);
    if (size > 0) {
        text_append_bytes(&client->in, chunk, (size_t)size);
    } else if (size == 0 || errno != EAGAIN) {
        client->input_has_ended = true;
    }
}

/*
 * These do not need the session's lock, so they are answered even while the app is busy, idle or
 * hung.
 */
static bool only_reads(const struct request *request) {
    bool does = true;
    ARRAY_FOR_EACH (command, &request->commands) {
        does &= command->id == COMMAND_STATUS || command->id == COMMAND_WATCH;
    }
    return does;
}

/* A page must not choose a file, nor hold its connection up for good. */
static bool suits_viewer(const struct request *request) {
    bool does = true;
    ARRAY_FOR_EACH (command, &request->commands) {
        does &= !command->path && command->id != COMMAND_WATCH;
    }
    return does;
}

static void take_request(struct client *client, const char *line) {
    char link[32];
    char directory[PATH_MAX] = "";
    text_format(link, sizeof link, "/proc/%d/cwd", client->pid);
    bool has_directory = readlink(link, directory, sizeof directory - 1) > 0;
    struct error error;
    struct request *request = request_parse(line, has_directory ? directory : ".", true, &error);
    if (!request) {
        refuse(client, error.text);
        return;
    }
    if (client->viewer && !suits_viewer(request)) {
        refuse(client, "a viewer may not name a file or use 'watch'; use vhud ctl for that");
        request_discard(request);
        return;
    }
    request->viewer = client->viewer;
    client->request = request;
    client->answered = 0;
    if (!only_reads(request)) {
        request_post(request);
        return;
    }
    for (size_t i = 0; i < request->commands.count; i++) {
        status_write(&request->answers[i].details);
        answer_give(&request->answers[i], NULL);
    }
}

void client_forget_run(void) {
    run_id = 0;
}

static void take_greeting(struct client *client, const char *line) {
    bool wants_stream = strcmp(line, GREETING_FOR_STREAM) == 0;
    struct text first_entry = {0};
    if (!wants_stream && strcmp(line, GREETING_FOR_COMMANDS) != 0) {
        refuse_and_end_input(client,
                             "it has vhud " VHUD_VERSION " with protocol " PROTOCOL_VERSION);
    } else if (!(client->viewer = viewers_add()) ||
               (wants_stream && !streaming_begin(&client->streaming, &first_entry))) {
        refuse_and_end_input(client, "it has too many viewers");
    } else {
        run_id = run_id ? run_id : real_time_read_ns(CLOCK_REALTIME);
        text_append(&client->out, GREETING_ACCEPTED "%lld}\n\n", (long long)run_id);
        text_append_bytes(&client->out, text_string(&first_entry), first_entry.length);
    }
    text_finish(&first_entry);
}

static void take_line(struct client *client) {
    struct text *in = &client->in;
    const char *end = memchr(text_string(in), '\n', in->length);
    size_t length = end ? (size_t)(end - in->data) : in->length;
    if (length > max_line_bytes(client)) {
        struct error why;
        error_format(&why, "the line is longer than %zu bytes", max_line_bytes(client));
        refuse_and_end_input(client, why.text);
    } else if (memchr(text_string(in), '\0', length)) {
        refuse_and_end_input(client, "the line is not text");
    } else if (end || (client->input_has_ended && length > 0)) {
        /* The space tells the client that the process is not stopped. */
        text_append(&client->out, " ");
        in->data[length] = '\0';
        if (!client->viewer && text_starts_with(in->data, GREETING_START)) {
            take_greeting(client, in->data);
        } else {
            take_request(client, in->data);
        }
        length = MIN_OF(length + (end != NULL), in->length);
        in->length -= length;
        memmove(in->data, in->data + length, in->length + 1);
    }
}

/* Says whether the watch is over. */
static bool watch(struct client *client, uint64_t max_frames) {
    if (!client->is_watching) {
        client->frames_watched = 0;
        client->is_watching = status_begin_watch(&client->next_watched);
        client->out.failed |= !client->is_watching;
    }
    for (bool has_more = true;
         has_more && client->is_watching && client->out.length < MAX_WATCHED_BYTES;) {
        struct json json = JSON_ON_ONE_LINE;
        json_begin_object(&json, NULL);
        has_more = status_write_watched(&json, &client->next_watched);
        if (has_more) {
            text_append(&client->out, "%s}\n", text_string(&json.text));
        }
        client->out.failed |= json.text.failed;
        text_finish(&json.text);
        if (has_more && ++client->frames_watched == max_frames) {
            status_end_watch();
            client->is_watching = false;
        }
    }
    return !client->is_watching;
}

static void forward_answers(struct client *client) {
    const struct request *request = client->request;
    for (; client->answered < request->commands.count; client->answered++) {
        const struct answer *answer = &request->answers[client->answered];
        if (!answer->is_given) {
            return;
        }
        if (answer->command->id != COMMAND_WATCH) {
            text_append_bytes(&client->out, text_string(&answer->line), answer->line.length);
            client->out.failed |= answer->line.failed;
        } else if (!watch(client, answer->command->number)) {
            return;
        }
    }
    text_append(&client->out, "\n");
    request_release(client->request);
    client->request = NULL;
    client->last_active_ns = real_time_ns();
}

static bool send_some(struct client *client) {
    struct text *out = &client->out;
    ssize_t size =
        send(client->socket.fd, out->data + client->sent, out->length - client->sent, MSG_NOSIGNAL);
    if (size > 0) {
        client->sent += (size_t)size;
        client->last_active_ns = real_time_ns();
    }
    if (client->sent == out->length) {
        (out->capacity > MAX_KEPT_BYTES ? text_finish : text_clear)(out);
        client->sent = 0;
    }
    return size >= 0 || errno == EAGAIN;
}

void client_serve(struct client *client, short events) {
    if (!descriptor_is_ours(&client->socket)) {
        client_close(client);
        return;
    }
    if (events && wants_input(client)) {
        receive(client);
    }
    if (!client_has_pending_reply(client)) {
        take_line(client);
    }
    if (client->request) {
        forward_answers(client);
    }
    bool is_behind = client->streaming.is_on && !client->out.length &&
                     !streaming_refill(&client->streaming, &client->out);
    bool is_broken = is_behind || client->in.failed || client->out.failed ||
                     (client->out.length && !send_some(client));
    bool is_done =
        client->input_has_ended && !client->in.length && !client_has_pending_reply(client);
    bool is_gone = (events & (POLLHUP | POLLERR)) && !(events & POLLIN);
    bool has_timed_out = !client->request && !client->viewer &&
                         real_time_ns() - client->last_active_ns > IDLE_TIMEOUT_S * NS_PER_SECOND;
    if (is_broken || is_done || is_gone || has_timed_out) {
        client_close(client);
    }
}
