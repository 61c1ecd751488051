#include "inject/session/console.h"

#include "base/json.h"
#include "base/real_time.h"
#include "inject/gl/error_check.h"
#include "inject/session/call.h"
#include "inject/session/diagnosing.h"
#include "profiler/gl/audit/audit.h"
#include "profiler/gl/usage/usage.h"

static bool is_listening(const struct view *view) {
    return view->mode == MODE_CONSOLE && !view->console.is_stopped;
}

void console_begin_frame(const struct session *session) {
    const struct view *view = &session->view;
    if (view->console.clears_each_frame && !view->console.is_stopped) {
        messages_clear();
    }
    messages_set_frame(session->presented + 1);
    error_check_set(is_listening(view) && !diagnosing_is_on(session));
}

void console_plan_audit(const struct session *session, struct surface *surface) {
    if (!is_listening(&session->view)) {
        audit_forget();
    } else if (error_check_is_on && !capture_request_is_pending() &&
               surface->presented_ns >= surface->meter.next_audit_ns) {
        audit_begin_frame();
    }
}

void console_close_frame(const struct session *session, struct surface *surface) {
    if (audit_is_on) {
        audit_end_frame();
        surface->is_held_up = true;
        surface->meter.next_audit_ns = real_time_ns() + NS_PER_SECOND;
    }
    struct findings findings;
    usage_end_frame(&findings);
    struct advised_frame frame = {session->presented + 1, surface->presented_ns + 1,
                                  &surface->history.tally, &findings};
    advisor_judge(&surface->meter.advisor, frame);
}

static bool save(struct call *call) {
    struct message_list *list = &call->session->messages;
    struct json json = {0};
    message_list_update(list);
    json_begin_object(&json, NULL);
    json_integer(&json, "version", 1);
    json_integer(&json, "dropped", (int64_t)list->dropped);
    json_begin_array(&json, "messages");
    ARRAY_FOR_EACH (message, &list->all) {
        json_begin_row(&json, NULL);
        json_string(&json, "kind", message_kind_names[message->kind]);
        json_integer(&json, "count", (int64_t)message->count);
        json_integer(&json, "first_frame", (int64_t)message->first_frame);
        json_integer(&json, "last_frame", (int64_t)message->last_frame);
        json_string(&json, "text", message->text);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    return json_save(&json, call->path, &call->error);
}

bool run_console(struct call *call) {
    struct console_view *view = &call->session->view.console;
    enum switching switching = call->command->switching;
    switch (call->command->choice) {
    case CONSOLE_CLEAR:
        messages_clear();
        view->last_serial = 0;
        return true;
    case CONSOLE_EACH_FRAME:
        view->clears_each_frame = switching_apply(switching, view->clears_each_frame);
        return true;
    case CONSOLE_STOP:
        view->is_stopped = switching_apply(switching, view->is_stopped);
        messages_set_stopped(view->is_stopped);
        return true;
    default:
        return save(call);
    }
}

/* A step goes from all kinds to each one alone in turn. */
bool run_filter(struct call *call) {
    const unsigned all = (1U << MESSAGE_KIND_COUNT) - 1;
    struct console_view *view = &call->session->view.console;
    unsigned shown = all & ~view->hidden_kinds;
    if (call->command->movement == MOVE_TO) {
        shown = command_switch_bit(call->command, shown);
    } else {
        int alone = __builtin_popcount(shown) == 1 ? __builtin_ctz(shown) : MESSAGE_KIND_COUNT;
        alone = command_cycle(call->command, alone, MESSAGE_KIND_COUNT + 1);
        shown = alone == MESSAGE_KIND_COUNT ? all : 1U << alone;
    }
    view->hidden_kinds = all & ~shown;
    view->last_serial = 0;
    return true;
}

bool run_console_scroll(struct call *call) {
    struct console_view *view = &call->session->view.console;
    struct message_list *list = &call->session->messages;
    message_list_update(list);
    struct console_place place = console_view_place(view, list);
    size_t last = place.count ? call_move(call, place.last, place.count, "message") : 0;
    view->last_serial = 0;
    size_t number = 0;
    ARRAY_FOR_EACH (message, &list->all) {
        if (console_view_shows(view, message) && ++number == last && last < place.count) {
            view->last_serial = message->serial;
        }
    }
    return last || !place.count;
}
