#include "inject/session/parts/reply.h"

#include "base/log.h"
#include "inject/control/status.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/script.h"

#include <stdlib.h>

/* A writer's thread cannot take the session's lock, so it leaves its notice here. */
static _Atomic(struct notice *) late_notice;

static void add_details(const struct queued *queued, const char *path) {
    if (queued->answer && path) {
        json_string(&queued->answer->details, "file", path);
    }
    if (queued->answer && queued->command.id != COMMAND_STATUS) {
        status_write_position(&queued->answer->details);
    }
}

void reply_add_caveats(const struct queued *queued, const struct frame_summary *summary) {
    struct error words;
    if (queued->answer) {
        caveats_write(&summary->caveats, &queued->answer->details);
    } else if (queued->origin == FROM_HUD &&
               (caveats_describe_refusal(&summary->caveats, summary->number, &words) ||
                caveats_describe_left_out(&summary->caveats, summary->number, &words))) {
        log_message("%s", words.text);
    }
}

void reply_success(const struct queued *queued, const char *path) {
    add_details(queued, path);
    if (queued->origin == FROM_REQUEST) {
        answer_give(queued->answer, NULL);
    } else if (queued->origin == FROM_HUD && path) {
        hud_state_notify(NOTICE_INFO, "%s %s",
                         queued->command.id == COMMAND_RECORD ? "recording to" : "saved", path);
    }
}

/* Safe on any thread. */
static void fail_off_screen(const struct queued *queued, const char *why) {
    if (queued->origin == FROM_REQUEST) {
        answer_give(queued->answer, why);
    } else if (queued->origin == FROM_SCRIPT) {
        log_message("frame %llu: %s: %s", (unsigned long long)queued->frame,
                    command_types[queued->command.id].name, why);
        script_note_failure();
    }
}

void reply_failure(const struct queued *queued, const char *why) {
    if (queued->origin == FROM_HUD) {
        hud_state_notify(NOTICE_FAILURE, "%s", why);
    }
    fail_off_screen(queued, why);
}

struct pending_reply {
    struct queued queued;
    struct error success;
};

static void on_written(void *data, const char *failure) {
    struct pending_reply *pending = data;
    const struct queued *queued = &pending->queued;
    struct notice *notice = queued->origin == FROM_HUD ? malloc(sizeof *notice) : NULL;
    if (notice) {
        notice->kind = failure ? NOTICE_FAILURE : NOTICE_INFO;
        error_format(&notice->message, "%s", failure ? failure : pending->success.text);
        free(atomic_exchange(&late_notice, notice));
    }
    if (failure) {
        fail_off_screen(queued, failure);
    } else if (queued->answer) {
        answer_give(queued->answer, NULL);
    }
    free(pending);
}

struct writer_listener reply_when_written(const struct queued *queued, const char *path) {
    struct pending_reply *pending = malloc(sizeof *pending);
    if (!pending) {
        return (struct writer_listener){0};
    }
    pending->queued = *queued;
    error_format(&pending->success, "saved %s", path);
    add_details(queued, path);
    return (struct writer_listener){on_written, pending};
}

void reply_cancel_listener(struct writer_listener listener) {
    free(listener.data);
}

void reply_show_late(void) {
    struct notice *notice = late_notice ? atomic_exchange(&late_notice, NULL) : NULL;
    if (notice) {
        hud_state_notify(notice->kind, "%s", notice->message.text);
        free(notice);
    }
}
