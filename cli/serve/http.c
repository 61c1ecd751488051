#include "cli/serve/http.h"

#include "base/array.h"
#include "base/number.h"
#include "cli/serve/responses.h"
#include "cli/serve/viewers.h"
#include "inject/control/greeting.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum {
    TOKEN_BYTES = 16,
    MAX_CONNECTIONS = 64,
    CONNECTION_TIMEOUT_S = 15,
};

static struct MHD_Daemon *server;
static uint16_t port;
static char prefix[(size_t)2 * TOKEN_BYTES + sizeof "//"]; /* of every path */

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *argument(struct MHD_Connection *connection, const char *name) {
    const char *value = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

static uint64_t number_argument(struct MHD_Connection *connection, const char *name,
                                uint64_t otherwise) {
    uint64_t number;
    return text_parse_count(argument(connection, name), &number) ? number : otherwise;
}

static bool is_own_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    const uint16_t default_port = 80;
    bool is_own = false;
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        char own[32];
        is_own |= strcmp(host, text_format(own, sizeof own, "%s:%u", names[i], port)) == 0 ||
                  (port == default_port && strcmp(host, names[i]) == 0);
    }
    return is_own;
}

/* It takes the same time wherever the difference is. */
static bool has_token(const char *path) {
    size_t length = strlen(prefix);
    unsigned difference = strlen(path) < length;
    for (size_t i = 0; i < length && path[i]; i++) {
        difference |= (unsigned char)(path[i] ^ prefix[i]);
    }
    return difference == 0;
}

/* Another site can reach loopback through the browser, also under a name of its own. */
static const char *find_objection(struct MHD_Connection *connection, const char *path) {
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    const char *origin = header(connection, MHD_HTTP_HEADER_ORIGIN);
    if (!is_own_host(host)) {
        return "Use the host and the port that vhud serve printed.";
    }
    if (origin &&
        !(text_starts_with(origin, "http://") && strcmp(origin + strlen("http://"), host) == 0)) {
        return "Only vhud's own page may ask this.";
    }
    return has_token(path) ? NULL : "Use the whole address that vhud serve printed.";
}

static enum MHD_Result answer_get(struct MHD_Connection *connection, const char *name) {
    uint32_t app = (uint32_t)number_argument(connection, "app", 0);
    const char *viewer = argument(connection, "viewer");
    if (!*name) {
        return respond_with_page(connection);
    }
    if (strcmp(name, "feed") == 0 && *viewer && strlen(viewer) < VIEWER_NAME_SIZE) {
        return respond_with_feed(connection, viewer, app);
    }
    if (strcmp(name, "session.vhud") == 0) {
        return respond_with_session(connection, app, number_argument(connection, "from", 0),
                                    number_argument(connection, "to", UINT64_MAX));
    }
    return respond_with_text(connection, MHD_HTTP_NOT_FOUND, "There is no such page.");
}

static enum MHD_Result answer_post(struct MHD_Connection *connection, const char *name,
                                   const struct text *text) {
    struct viewer *viewer = viewers_find(argument(connection, "viewer"));
    uint32_t request = (uint32_t)number_argument(connection, "request", 0);
    struct cursor body = {text_string(text), text_string(text) + text->length};
    if (!viewer) {
        return respond_with_text(connection, MHD_HTTP_CONFLICT, "The page is not connected.");
    }
    if (strcmp(name, "run") == 0) {
        viewer_run(viewer, request, body);
    } else if (strcmp(name, "launch") == 0) {
        viewer_launch(viewer, request, body);
    } else if (strcmp(name, "cancel") == 0) {
        viewer_cancel(viewer);
    } else if (strcmp(name, "alive") != 0) {
        return respond_with_text(connection, MHD_HTTP_NOT_FOUND, "There is no such request.");
    }
    return respond_with_text(connection, MHD_HTTP_ACCEPTED, "");
}

/* Before any of the body is read. */
static enum MHD_Result take_head(struct MHD_Connection *connection, const char *path,
                                 const char *method, void **body) {
    const char *objection = find_objection(connection, path);
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    uint64_t size = 0;
    if (objection) {
        return respond_with_text(connection, MHD_HTTP_FORBIDDEN, objection);
    }
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_POST) != 0) {
        return respond_with_text(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET or POST.");
    }
    if (length && (!text_parse_count(length, &size) || size > VIEWER_MAX_LINE_BYTES)) {
        return respond_with_text(connection, MHD_HTTP_CONTENT_TOO_LARGE,
                                 "A request takes up to 1 MiB.");
    }
    *body = calloc(1, sizeof(struct text));
    return *body ? MHD_YES : MHD_NO;
}

static enum MHD_Result take_request(void *unused, struct MHD_Connection *connection,
                                    const char *path, const char *method, const char *version,
                                    const char *piece, size_t *piece_size, void **state) {
    (void)unused;
    (void)version;
    struct text *body = *state;
    if (!body) {
        return take_head(connection, path, method, state);
    }
    if (*piece_size > 0) {
        text_append_bytes(body, piece, *piece_size);
        *piece_size = 0;
        return body->length <= VIEWER_MAX_LINE_BYTES && !body->failed ? MHD_YES : MHD_NO;
    }
    const char *name = path + strlen(prefix);
    return strcmp(method, MHD_HTTP_METHOD_GET) == 0 ? answer_get(connection, name)
                                                    : answer_post(connection, name, body);
}

static void end_request(void *unused, struct MHD_Connection *connection, void **body,
                        enum MHD_RequestTerminationCode why) {
    (void)unused;
    (void)connection;
    (void)why;
    if (*body) {
        text_finish(*body);
        free(*body);
    }
}

static bool make_token(void) {
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0) {
        return false;
    }
    for (size_t i = 0; i < TOKEN_BYTES; i++) {
        text_format_more(prefix, sizeof prefix, "%s%02x%s", i ? "" : "/", bytes[i],
                         i + 1 < TOKEN_BYTES ? "" : "/");
    }
    return true;
}

bool http_start(uint16_t wanted_port, struct error *error) {
    if (!make_token()) {
        return FAIL(error, "cannot make a token: %s", strerror(errno));
    }
    struct sockaddr_in loopback = {AF_INET, htons(wanted_port), {htonl(INADDR_LOOPBACK)}};
    server = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, wanted_port, NULL, NULL,
                              take_request, NULL, MHD_OPTION_SOCK_ADDR, &loopback,
                              MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
                              MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)CONNECTION_TIMEOUT_S,
                              MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL, MHD_OPTION_END);
    if (!server) {
        return FAIL(error, "cannot listen on port %u: %s", wanted_port, strerror(errno));
    }
    port = MHD_get_daemon_info(server, MHD_DAEMON_INFO_BIND_PORT)->port;
    return true;
}

const char *http_address(void) {
    static char address[sizeof "http://127.0.0.1:65535" + sizeof prefix];
    return text_format(address, sizeof address, "http://127.0.0.1:%u%s", port, prefix);
}

struct pollfd http_poll(int *timeout_ms) {
    MHD_UNSIGNED_LONG_LONG own_ms;
    if (responses_resume_feeds()) {
        *timeout_ms = 0;
    } else if (MHD_get_timeout(server, &own_ms) == MHD_YES) {
        *timeout_ms = (int)MIN_OF(own_ms, (MHD_UNSIGNED_LONG_LONG)*timeout_ms);
    }
    return (struct pollfd){MHD_get_daemon_info(server, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN};
}

void http_serve(void) {
    MHD_run(server);
}
