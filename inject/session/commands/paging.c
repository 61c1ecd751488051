/* The command that turns the pages of a small screen. */
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/hud_state.h"

bool handle_page(struct command_run *run) {
    struct view *view = hud_state_view();
    view->page = command_cycle(run->command, view->page, PANEL_HELP + 1);
    return true;
}
