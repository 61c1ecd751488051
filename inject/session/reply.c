#include "inject/session/reply.h"

#include "base/log.h"
#include "inject/control/status.h"
#include "inject/session/call.h"
#include "inject/session/screen.h"

#include <stdlib.h>

static atomic_bool script_has_failed;
static _Atomic(struct error *) notice;

static void add_details(const struct queued *queued, const char *path) {
    if (queued->answer && path) {
        json_string(&queued->answer->details, "file", path);
    }
    if (queued->answer && queued->command.id != COMMAND_STATUS) {
        status_write_position(&queued->answer->details);
    }
}

void reply_success(struct session *session, const struct queued *queued, const char *path) {
    add_details(queued, path);
    if (queued->answer) {
        answer_give(queued->answer, NULL);
    } else if (path && !queued->frame) {
        screen_notify(session, false, "%s %s",
                      queued->command.id == COMMAND_RECORD ? "recording to" : "saved", path);
    }
}

static void tell_failure(const struct queued *queued, const char *why) {
    if (queued->answer) {
        answer_give(queued->answer, why);
    } else if (queued->frame) {
        log_message("frame %llu: %s: %s", (unsigned long long)queued->frame,
                    command_types[queued->command.id].name, why);
        script_has_failed = true;
    }
}

void reply_failure(struct session *session, const struct queued *queued, const char *why) {
    if (queued_is_by_hand(queued)) {
        screen_notify(session, true, "%s", why);
    }
    tell_failure(queued, why);
    reply_catch_up(session);
}

struct awaited {
    struct queued queued;
    struct error saved;
};

static void on_written(void *data, const char *failure) {
    struct awaited *awaited = data;
    const struct queued *queued = &awaited->queued;
    struct error *text = queued_is_by_hand(queued) ? malloc(sizeof *text) : NULL;
    if (text) {
        error_format(text, "%s", failure ? failure : awaited->saved.text);
        free(atomic_exchange(&notice, text));
    }
    if (failure) {
        tell_failure(queued, failure);
    } else if (queued->answer) {
        answer_give(queued->answer, NULL);
    }
    free(awaited);
}

struct writer_listener reply_when_written(const struct queued *queued, const char *path) {
    struct awaited *awaited = malloc(sizeof *awaited);
    if (awaited) {
        awaited->queued = *queued;
        error_format(&awaited->saved, "saved %s", path);
        add_details(queued, path);
    }
    return (struct writer_listener){awaited ? on_written : NULL, awaited};
}

void reply_cancel_listener(struct writer_listener listener) {
    free(listener.data);
}

void reply_catch_up(struct session *session) {
    struct error *text = notice ? atomic_exchange(&notice, NULL) : NULL;
    if (text) {
        screen_notify(session, !text_starts_with(text->text, "saved "), "%s", text->text);
        free(text);
    }
    session->script_has_failed |= script_has_failed;
}

struct json call_begin_document(const struct call *call) {
    return call->path ? (struct json){0} : JSON_ON_ONE_LINE;
}

bool call_deliver(struct call *call, struct json *document) {
    if (call->path) {
        return json_save(document, call->path, &call->error);
    }
    bool is_whole = !document->text.failed;
    if (is_whole && call->queued->answer) {
        json_verbatim(&call->queued->answer->details, "result", text_string(&document->text));
    }
    text_finish(&document->text);
    return is_whole || FAIL(&call->error, "out of memory");
}
