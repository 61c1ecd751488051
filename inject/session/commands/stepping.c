/* The commands that select a draw, and those that move among the inspectors. */
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"

static size_t draw_count(void) {
    return debugger_summary(freeze_debugger())->draws.count;
}

bool handle_draw(struct command_run *run) {
    return run_check_frozen(run) &&
           run_select_draw(
               run_move(run, debugger_selected(freeze_debugger()), draw_count(), "draw"));
}

bool handle_pass(struct command_run *run) {
    if (!run_check_frozen(run)) {
        return false;
    }
    const struct debugger *debugger = freeze_debugger();
    const struct frame_summary *summary = debugger_summary(debugger);
    size_t from = frame_summary_pass_of(summary, debugger_selected(debugger));
    /* From the middle of a pass, the next end is its own. */
    from -= run->command->movement == MOVE_NEXT && from &&
            debugger_selected(debugger) < frame_summary_end_of_pass(summary, from);
    size_t pass = run_move(run, from, frame_summary_pass_of(summary, draw_count()), "pass");
    return pass && run_select_draw(frame_summary_end_of_pass(summary, pass));
}

static void open_inspector(enum inspector inspector) {
    debugger_viewer(freeze_debugger())->inspector = inspector;
    pages_reopen_inspector(hud_state_view());
    view_suggest_mode(hud_state_view(), MODE_DEBUGGER);
}

bool handle_inspector(struct command_run *run) {
    if (run_check_frozen(run)) {
        open_inspector(command_cycle(run->command, debugger_viewer(freeze_debugger())->inspector,
                                     INSPECTOR_COUNT));
    }
    return freeze_is_on();
}

static size_t move_among_entries(const struct command_run *run, size_t row) {
    const struct debugger *debugger = freeze_debugger();
    enum movement movement = run->command->movement;
    if (movement != MOVE_NEXT && movement != MOVE_PREVIOUS) {
        return debugger_end_entry(debugger, row, movement != MOVE_FIRST);
    }
    size_t steps = (size_t)MIN_OF(run->command->number, debugger_rows(debugger)->rows.count);
    return debugger_next_entry(debugger, row, steps, movement == MOVE_NEXT);
}

static bool move_in_inspector(struct command_run *run, const char *noun) {
    struct debugger *debugger = freeze_debugger();
    enum inspector inspector = debugger_viewer(debugger)->inspector;
    const struct inspector_rows *table = debugger_rows(debugger);
    size_t *row = &debugger_viewer(debugger)->rows[inspector];
    if (table->rows.count == 0) {
        return true;
    }
    *row = MIN_OF(*row, table->rows.count - 1);
    if (inspector >= INSPECTOR_WARNINGS && run->command->movement != MOVE_TO) {
        *row = move_among_entries(run, *row);
    } else {
        size_t destination = run_move(run, *row + 1, table->rows.count, noun);
        if (!destination) {
            return false;
        }
        *row = destination - 1;
    }
    run_select_draw(table->rows.items[*row].draw_number);
    return true;
}

bool handle_warning(struct command_run *run) {
    if (!run_check_frozen(run)) {
        return false;
    }
    debugger_find_warnings(freeze_debugger());
    open_inspector(INSPECTOR_WARNINGS);
    return debugger_warning_count(freeze_debugger())
               ? move_in_inspector(run, "warning")
               : FAIL(&run->error, "the frame has no warnings");
}

bool handle_scroll(struct command_run *run) {
    if (hud_state_view()->mode == MODE_PROFILER) {
        return handle_rank(run);
    }
    if (hud_state_view()->mode == MODE_CONSOLE) {
        return handle_console_scroll(run);
    }
    if (!run_check_frozen(run)) {
        return false;
    }
    if (debugger_viewer(freeze_debugger())->inspector < INSPECTOR_WARNINGS) {
        debugger_update_step(freeze_debugger(), freeze_display());
    }
    debugger_find_warnings(freeze_debugger());
    return move_in_inspector(run, "row");
}
