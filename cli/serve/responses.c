#include "cli/serve/responses.h"

#include "base/number.h"
#include "cli/serve/apps.h"
#include "cli/serve/viewers.h"
#include "viewer/page.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 256 << 10
};

/* The body of a feed or of a session, which is made as it is sent. */
struct body {
    struct text unsent;
    size_t sent;
    struct spool_reader session;
    uint64_t feed; /* 0 for a session */
    struct MHD_Connection *connection;
    struct body *next_asleep;
};

static struct body *asleep;

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct MHD_Response *response) {
    if (!response) {
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "X-Frame-Options", "DENY");
    /* With "no-referrer", a browser would send no Origin of its own either. */
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *copy_text(const char *text) {
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

enum MHD_Result respond_with_text(struct MHD_Connection *connection, unsigned status,
                                  const char *text) {
    return respond(connection, status, "text/plain; charset=utf-8", copy_text(text));
}

enum MHD_Result respond_with_page(struct MHD_Connection *connection) {
    struct text page = {0};
    text_append(&page, "%s%s", page_head, page_tail);
    struct MHD_Response *response = page.failed ? NULL : copy_text(page.data);
    text_finish(&page);
    return respond(connection, MHD_HTTP_OK, "text/html; charset=utf-8", response);
}

/* Returns 0, or how the body ends. */
static ssize_t refill(struct body *body) {
    (body->unsent.capacity > BLOCK_BYTES ? text_finish : text_clear)(&body->unsent);
    body->sent = 0;
    if (body->feed) {
        return viewers_read(body->feed, &body->unsent) ? 0 : MHD_CONTENT_READER_END_OF_STREAM;
    }
    while (!body->unsent.length && spool_reader_has_more(&body->session)) {
        if (!spool_read(&body->session, &body->unsent)) {
            return MHD_CONTENT_READER_END_WITH_ERROR;
        }
    }
    return body->unsent.length ? 0 : MHD_CONTENT_READER_END_OF_STREAM;
}

static ssize_t read_body(void *data, uint64_t position, char *buffer, size_t room) {
    (void)position;
    struct body *body = data;
    ssize_t end = body->sent == body->unsent.length ? refill(body) : 0;
    if (end) {
        return end;
    }
    size_t size = MIN_OF(room, body->unsent.length - body->sent);
    memcpy(buffer, text_string(&body->unsent) + body->sent, size);
    body->sent += size;
    if (size == 0) {
        MHD_suspend_connection(body->connection);
        body->next_asleep = asleep;
        asleep = body;
    }
    return (ssize_t)size;
}

static void free_body(void *data) {
    struct body *body = data;
    if (body->feed) {
        viewers_detach(body->feed);
    }
    spool_reader_finish(&body->session);
    text_finish(&body->unsent);
    free(body);
}

static enum MHD_Result respond_with_body(struct body *body) {
    struct MHD_Connection *connection = body->connection;
    struct MHD_Response *response = MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES,
                                                                      read_body, body, free_body);
    if (!response) {
        free_body(body);
    }
    return respond(connection, MHD_HTTP_OK, "application/octet-stream", response);
}

enum MHD_Result respond_with_feed(struct MHD_Connection *connection, const char *viewer,
                                  uint32_t app) {
    struct body *body = calloc(1, sizeof *body);
    uint64_t feed = body ? viewers_attach(viewer, app) : 0;
    if (!feed) {
        char text[80];
        free(body);
        return respond_with_text(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                                 text_format(text, sizeof text,
                                             "%d pages are open already. Close one of them.",
                                             MAX_VIEWERS));
    }
    *body = (struct body){.feed = feed, .connection = connection};
    return respond_with_body(body);
}

enum MHD_Result respond_with_session(struct MHD_Connection *connection, uint32_t app, uint64_t from,
                                     uint64_t to) {
    struct spool *spool = apps_watch(app);
    struct body *body = spool ? calloc(1, sizeof *body) : NULL;
    if (!body) {
        return respond_with_text(connection, MHD_HTTP_NOT_FOUND, "That app has no session.");
    }
    *body = (struct body){.session = spool_select(spool, from, to), .connection = connection};
    return respond_with_body(body);
}

bool responses_resume_feeds(void) {
    bool has_resumed = false;
    for (struct body **link = &asleep; *link;) {
        struct body *body = *link;
        if (viewers_have_news(body->feed)) {
            *link = body->next_asleep;
            MHD_resume_connection(body->connection);
            has_resumed = true;
        } else {
            link = &body->next_asleep;
        }
    }
    return has_resumed;
}
