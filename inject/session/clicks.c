#include "inject/session/clicks.h"

#include "inject/input/keyboard.h"
#include "inject/input/pointer.h"
#include "inject/session/queue.h"

static struct hud_pointer locate(const struct surface *surface, struct pointer_position place) {
    struct input_backend *backend = surface->input;
    if (!backend || !place.window || !keyboard_is_exclusive() ||
        !backend->ops->to_pixels(backend, &surface->native, surface->width, surface->height,
                                 &place)) {
        return (struct hud_pointer){0};
    }
    return (struct hud_pointer){true, number_floor(place.x), number_floor(place.y)};
}

static const struct hotspot *spot_at(const struct session *session, struct hud_pointer at,
                                     unsigned kinds) {
    return at.is_here ? hotspot_at(&session->surface->overlay.hotspots, at.x, at.y, kinds) : NULL;
}

bool clicks_find_pixel(const struct session *session, struct hud_pointer at, int *pixel) {
    const struct hotspot *spot = spot_at(session, at, ~0U);
    const struct image *image = session_is_frozen(session) ? debugger_image(session->frozen) : NULL;
    if (!spot || spot->kind != HOTSPOT_PICTURE || !image || !image->pixels) {
        return false;
    }
    pixel[0] = number_floor((at.x - spot->picture.x + 0.5) * image->width / spot->picture.width);
    pixel[1] = number_floor((at.y - spot->picture.y + 0.5) * image->height / spot->picture.height);
    return true;
}

/* It zooms the picture, scrolls the inspector or the profile, and anywhere else steps. */
static void turn_wheel(struct session *session, struct hud_pointer at, bool is_down) {
    const uint64_t rows_in_a_notch = 3;
    struct command command = {COMMAND_DRAW, .movement = is_down ? MOVE_NEXT : MOVE_PREVIOUS,
                              .number = 1};
    int pixel[2];
    if (clicks_find_pixel(session, at, pixel)) {
        command = (struct command){COMMAND_ZOOM, .movement = is_down ? MOVE_PREVIOUS : MOVE_NEXT,
                                   .x = pixel[0], .y = pixel[1]};
    } else if (session_is_frozen(session) && spot_at(session, at, 1U << HOTSPOT_INSPECTOR)) {
        command.id = COMMAND_SCROLL;
        command.number =
            debugger_viewer(session->frozen)->inspector < INSPECTOR_WARNINGS ? rows_in_a_notch : 1;
    } else if (session->view.mode == MODE_PROFILER && session->profile) {
        command.id = COMMAND_RANK;
    }
    bool is_console = session->view.mode == MODE_CONSOLE;
    command.id = is_console && command.id == COMMAND_DRAW ? COMMAND_SCROLL : command.id;
    if (session_is_frozen(session) || is_console) {
        queue_add_command(session, command);
    }
}

static void click(struct session *session, struct hud_pointer at, bool is_drag) {
    const struct hotspot *spot = spot_at(session, at, is_drag ? 1U << HOTSPOT_DRAWS : ~0U);
    struct command command = spot ? spot->command : (struct command){0};
    int pixel[2];
    if (!is_drag && clicks_find_pixel(session, at, pixel)) {
        enum command_id id =
            debugger_step(session->frozen)->view.selector.texture ? COMMAND_CURSOR : COMMAND_PIXEL;
        queue_add_command(session,
                          (struct command){id, .movement = MOVE_TO, .x = pixel[0], .y = pixel[1]});
    } else if (spot && spot->kind == HOTSPOT_KEY) {
        queue_add_binding(session, spot->binding);
    } else if (spot && spot->kind <= HOTSPOT_DRAWS) {
        command.number += (size_t)(at.x - spot->area.x) * spot->draw_count / spot->area.width;
        queue_add_command(session, command);
    }
}

void clicks_add(struct session *session) {
    struct surface *surface = session->surface;
    struct hud_pointer now = locate(surface, pointer_get_position());
    struct hud_pointer *shown = &surface->overlay.pointer;
    session->revision += now.is_here != shown->is_here || now.x != shown->x || now.y != shown->y;
    *shown = now;
    struct pointer_event event;
    while (pointer_peek(&event) && (now = locate(surface, event.position)).is_here) {
        pointer_pop();
        if (event.action == POINTER_CLICK || event.action == POINTER_DRAG) {
            click(session, now, event.action == POINTER_DRAG);
        } else {
            turn_wheel(session, now, event.action == POINTER_SCROLL_DOWN);
        }
    }
}
