#include "inject/api/surface.h"

#include "base/log.h"

void surface_turn_hud_off(struct surface *surface, const struct error *why) {
    log_message("the HUD is off: %s", why->text);
    surface->hud_is_off = true;
}
