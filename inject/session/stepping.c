/* The commands that select a draw, and those that move among the inspectors. */
#include "inject/session/call.h"

size_t call_move(struct call *call, size_t from, size_t count, const char *noun) {
    size_t place = command_destination(call->command, from, count);
    if (count == 0) {
        error_format(&call->error, "the frame has no %ss",
                     debugger_summary(call->session->frozen)->draws.count ? noun : "draw");
    } else if (place == 0) {
        error_format(&call->error, "there is no %s %llu; the range is 1-%zu", noun,
                     (unsigned long long)call->command->number, count);
    }
    return place;
}

static size_t draw_count(const struct call *call) {
    return debugger_summary(call->session->frozen)->draws.count;
}

bool call_select_draw(struct call *call, size_t number) {
    if (number) {
        debugger_select(call->session->frozen, number);
        call->session->profile_cursor = number;
    }
    return number != 0;
}

bool run_draw(struct call *call) {
    return call_check_frozen(call) &&
           call_select_draw(call, call_move(call, debugger_selected(call->session->frozen),
                                            draw_count(call), "draw"));
}

bool run_pass(struct call *call) {
    if (!call_check_frozen(call)) {
        return false;
    }
    const struct debugger *frozen = call->session->frozen;
    const struct frame_summary *summary = debugger_summary(frozen);
    size_t from = frame_summary_pass_of(summary, debugger_selected(frozen));
    /* From the middle of a pass, the next end is its own. */
    from -= call->command->movement == MOVE_NEXT && from &&
            debugger_selected(frozen) < frame_summary_end_of_pass(summary, from);
    size_t pass = call_move(call, from, frame_summary_pass_of(summary, draw_count(call)), "pass");
    return pass && call_select_draw(call, frame_summary_end_of_pass(summary, pass));
}

static void open_inspector(struct session *session, enum inspector inspector) {
    debugger_viewer(session->frozen)->inspector = inspector;
    view_suggest_mode(&session->view, MODE_DEBUGGER);
}

bool run_inspector(struct call *call) {
    if (call_check_frozen(call)) {
        open_inspector(call->session,
                       command_cycle(call->command,
                                     debugger_viewer(call->session->frozen)->inspector,
                                     INSPECTOR_COUNT));
    }
    return session_is_frozen(call->session);
}

static size_t move_among_entries(const struct call *call, size_t row) {
    const struct debugger *frozen = call->session->frozen;
    enum movement movement = call->command->movement;
    if (movement != MOVE_NEXT && movement != MOVE_PREVIOUS) {
        return debugger_end_entry(frozen, row, movement != MOVE_FIRST);
    }
    size_t steps = (size_t)MIN_OF(call->command->number, debugger_rows(frozen)->rows.count);
    return debugger_next_entry(frozen, row, steps, movement == MOVE_NEXT);
}

static bool move_in_inspector(struct call *call, const char *noun) {
    struct debugger *frozen = call->session->frozen;
    enum inspector inspector = debugger_viewer(frozen)->inspector;
    const struct inspector_rows *table = debugger_rows(frozen);
    size_t *row = &debugger_viewer(frozen)->rows[inspector];
    if (table->rows.count == 0) {
        return true;
    }
    *row = MIN_OF(*row, table->rows.count - 1);
    if (inspector >= INSPECTOR_WARNINGS && call->command->movement != MOVE_TO) {
        *row = move_among_entries(call, *row);
    } else {
        size_t place = call_move(call, *row + 1, table->rows.count, noun);
        if (!place) {
            return false;
        }
        *row = place - 1;
    }
    call_select_draw(call, table->rows.items[*row].draw_number);
    return true;
}

bool run_warning(struct call *call) {
    if (!call_check_frozen(call)) {
        return false;
    }
    debugger_find_warnings(call->session->frozen);
    open_inspector(call->session, INSPECTOR_WARNINGS);
    return debugger_warning_count(call->session->frozen)
               ? move_in_inspector(call, "warning")
               : FAIL(&call->error, "the frame has no warnings");
}

bool run_scroll(struct call *call) {
    struct session *session = call->session;
    if (session->view.mode == MODE_PROFILER) {
        return run_rank(call);
    }
    if (session->view.mode == MODE_CONSOLE) {
        return run_console_scroll(call);
    }
    if (!call_check_frozen(call)) {
        return false;
    }
    if (debugger_viewer(session->frozen)->inspector < INSPECTOR_WARNINGS) {
        debugger_update_step(session->frozen, session_display(session));
    }
    debugger_find_warnings(session->frozen);
    return move_in_inspector(call, "row");
}
