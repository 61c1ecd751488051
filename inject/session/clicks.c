#include "inject/session/clicks.h"

#include "inject/input/keyboard.h"
#include "inject/input/pointer.h"
#include "inject/session/queue.h"

#include <xkbcommon/xkbcommon-keysyms.h>

static struct hud_pointer locate(const struct surface *surface, struct pointer_place place) {
    struct route *route = surface->route;
    if (!route || !place.window || !keyboard_is_exclusive() ||
        !route->ops->to_pixels(route, &surface->native, surface->width, surface->height, &place)) {
        return (struct hud_pointer){0};
    }
    return (struct hud_pointer){true, number_floor(place.x), number_floor(place.y)};
}

static void scroll(struct session *session, bool is_down) {
    static const uint32_t keys[2][2] = {{XKB_KEY_Left, XKB_KEY_Right}, {XKB_KEY_Up, XKB_KEY_Down}};
    bool is_ranking = session->view.mode == MODE_PROFILER && session->profile;
    if (session_is_frozen(session)) {
        queue_add_binding(session, binding_find(keys[is_ranking][is_down]));
    }
}

static void click(struct session *session, struct hud_pointer at, bool is_drag) {
    const struct hotspot *spot = hotspot_at(&session->surface->overlay.hotspots, at.x, at.y);
    if (spot && spot->binding && !is_drag) {
        queue_add_binding(session, spot->binding);
    } else if (spot && spot->draw_count) {
        size_t offset = (size_t)(at.x - spot->area.x) * spot->draw_count / spot->area.width;
        queue_add_command(session, (struct command){COMMAND_DRAW, .movement = MOVE_TO,
                                                    .number = spot->first_draw + offset});
    }
}

void clicks_add(struct session *session) {
    struct surface *surface = session->surface;
    struct hud_pointer now = locate(surface, pointer_where());
    struct hud_pointer *shown = &surface->overlay.pointer;
    session->revision += now.is_here != shown->is_here || now.x != shown->x || now.y != shown->y;
    *shown = now;
    struct pointer_event event;
    while (pointer_peek(&event) && (now = locate(surface, event.place)).is_here) {
        pointer_pop();
        if (event.action == POINTER_CLICK || event.action == POINTER_DRAG) {
            click(session, now, event.action == POINTER_DRAG);
        } else {
            scroll(session, event.action == POINTER_SCROLL_DOWN);
        }
    }
}
