#include "inject/session/parts/events.h"

#include "inject/session/parts/clicks.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/keys.h"
#include "inject/session/parts/remote.h"
#include "inject/session/parts/reply.h"

void events_take(struct surface *surface) {
    keys_queue_commands();
    clicks_queue_commands(surface);
    remote_queue_commands();
    reply_show_late();
    hud_state_expire_notice();
}
