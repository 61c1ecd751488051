/* The command that turns the pages of a small screen, and that the menu's buttons run. */
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/keys.h"
#include "inject/session/parts/page_facts.h"

/* Without the bar, nothing could end a freeze or give a finger back to the app. */
static void leave(void) {
    if (freeze_is_on()) {
        queue_add_from_hud(&(struct command){COMMAND_RESUME}, 1);
    }
    keys_queue_binding(binding_named("back"));
}

bool handle_page(struct command_run *run) {
    struct view *view = hud_state_view();
    page_facts_update();
    if (run->command->choice == PAGE_TURN) {
        return pages_turn(view, run->command, &run->error);
    }
    view->panels &= ~PANEL_BIT(PANEL_HELP);
    const struct binding *chosen =
        run->command->choice == PAGE_CHOOSE ? &bindings[run->command->number] : NULL;
    if (chosen) {
        keys_queue_binding(chosen);
    }
    if (!chosen || chosen == binding_named("hide")) {
        leave();
    }
    return true;
}
