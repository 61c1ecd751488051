/* The commands for the console. */
#include "inject/session/parts/console.h"
#include "base/log.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/hud_state.h"
#include "stacks/call_stack.h"

enum {
    NAMES_TIMEOUT_MS = 10000
};

static bool save(struct command_run *run) {
    const struct message_list *list = console_messages();
    if (!symbols_wait(NAMES_TIMEOUT_MS)) {
        log_message("console: the debug files are slow to read, so some stacks lack their names");
    }
    struct call_stack stack;
    struct json json = {0};
    json_begin_object(&json, NULL);
    json_integer(&json, "version", 1);
    json_integer(&json, "dropped", (int64_t)list->dropped);
    json_begin_array(&json, "messages");
    ARRAY_FOR_EACH (message, &list->all) {
        json_begin_object(&json, NULL);
        json_string(&json, "kind", message_kind_names[message->kind]);
        json_integer(&json, "count", (int64_t)message->count);
        json_integer(&json, "first_frame", (int64_t)message->first_frame);
        json_integer(&json, "last_frame", (int64_t)message->last_frame);
        json_string(&json, "text", message->text);
        call_stack_resolve(&stack, message->stack);
        call_stack_write(&stack, &json, "stack");
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    return json_save(&json, run->path, &run->error);
}

/* Among those that are shown, from 1. 0 for none. */
static uint64_t serial_at(const struct console_view *view, size_t place) {
    const struct message_list *list = console_messages();
    ARRAY_FOR_EACH (message, &list->all) {
        if (console_view_shows(view, message) && place-- == 1) {
            return message->serial;
        }
    }
    return 0;
}

static bool select_message(struct command_run *run, struct console_view *view) {
    size_t place = (size_t)MIN_OF(run->command->number, SIZE_MAX);
    view->keeps_selected = true;
    view->selected_serial = place ? serial_at(view, place) : 0;
    return !place || view->selected_serial ||
           FAIL(&run->error, "there is no message %zu; the console shows %zu", place,
                console_view_scroll(view, console_messages()).count);
}

bool handle_console(struct command_run *run) {
    struct console_view *view = &hud_state_view()->console;
    enum switching switching = run->command->switching;
    switch (run->command->choice) {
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
    case CONSOLE_SELECT:
        return select_message(run, view);
    default:
        return save(run);
    }
}

/* A step goes from all kinds to each one alone in turn. */
bool handle_filter(struct command_run *run) {
    const unsigned all = (1U << MESSAGE_KIND_COUNT) - 1;
    struct console_view *view = &hud_state_view()->console;
    unsigned shown = all & ~view->hidden_kinds;
    if (run->command->movement == MOVE_TO) {
        shown = command_switch_bit(run->command, shown);
    } else {
        int alone = __builtin_popcount(shown) == 1 ? __builtin_ctz(shown) : MESSAGE_KIND_COUNT;
        alone = command_cycle(run->command, alone, MESSAGE_KIND_COUNT + 1);
        shown = alone == MESSAGE_KIND_COUNT ? all : 1U << alone;
    }
    view->hidden_kinds = all & ~shown;
    view->last_serial = 0;
    return true;
}

bool handle_console_scroll(struct command_run *run) {
    struct console_view *view = &hud_state_view()->console;
    struct console_scroll scroll = console_view_scroll(view, console_messages());
    size_t last = scroll.count ? run_move(run, scroll.last, scroll.count, "message") : 0;
    view->keeps_selected = false;
    view->selected_serial = last ? serial_at(view, last) : 0;
    view->last_serial = last < scroll.count ? view->selected_serial : 0;
    return last || !scroll.count;
}
