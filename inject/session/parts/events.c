#include "inject/session/parts/events.h"

#include "inject/session/parts/clicks.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/keys.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/reply.h"
#include "stacks/symbols.h"

/* The HUD of a frozen frame or an idle app is built again only when something changes. */
static void show_new_names(void) {
    static uint64_t shown_revision;
    if ((freeze_is_on() || hud_state_view()->mode == MODE_CONSOLE) &&
        shown_revision != symbols_revision()) {
        shown_revision = symbols_revision();
        hud_state_invalidate();
    }
}

void events_take(struct surface *surface) {
    keys_queue_commands();
    clicks_queue_commands(surface);
    remote_queue_commands();
    reply_show_late();
    show_new_names();
    hud_state_expire_notice();
}
