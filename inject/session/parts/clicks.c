#include "inject/session/parts/clicks.h"

#include "inject/input/keyboard.h"
#include "inject/session/parts/fingers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/keys.h"
#include "inject/session/parts/overlay.h"
#include "inject/session/parts/profiles.h"
#include "inject/session/parts/queue.h"

static struct hud_pointer locate(const struct surface *surface, struct pointer_position position) {
    struct input_backend *backend = surface->input;
    if (!backend || !position.window || !keyboard_is_exclusive() ||
        !backend->ops->to_pixels(backend, &surface->native, surface->width, surface->height,
                                 &position)) {
        return (struct hud_pointer){0};
    }
    return (struct hud_pointer){true, number_floor(position.x), number_floor(position.y)};
}

bool clicks_find_pixel(const struct overlay *overlay, struct hud_pointer at, int *pixel) {
    const struct hotspot *spot = overlay_hotspot_at(overlay, at, ~0U);
    const struct image *image = freeze_is_on() ? debugger_image(freeze_debugger()) : NULL;
    if (!spot || spot->kind != HOTSPOT_PICTURE || !image || !image->pixels) {
        return false;
    }
    pixel[0] = number_floor((at.x - spot->picture.x + 0.5) * image->width / spot->picture.width);
    pixel[1] = number_floor((at.y - spot->picture.y + 0.5) * image->height / spot->picture.height);
    return true;
}

/* It zooms the picture, scrolls the inspector or the profile, and anywhere else steps. */
void clicks_turn_wheel(const struct overlay *overlay, struct hud_pointer at, bool is_down) {
    const uint64_t rows_per_notch = 3;
    enum mode mode = hud_state_view()->mode;
    struct command command = {mode == MODE_CONSOLE ? COMMAND_SCROLL : COMMAND_DRAW,
                              .movement = is_down ? MOVE_NEXT : MOVE_PREVIOUS, .number = 1};
    int pixel[2];
    if (clicks_find_pixel(overlay, at, pixel)) {
        command = (struct command){COMMAND_ZOOM, .movement = is_down ? MOVE_PREVIOUS : MOVE_NEXT,
                                   .x = pixel[0], .y = pixel[1]};
    } else if (freeze_is_on() && overlay_hotspot_at(overlay, at, 1U << HOTSPOT_INSPECTOR)) {
        command.id = COMMAND_SCROLL;
        command.number =
            debugger_viewer(freeze_debugger())->inspector < INSPECTOR_WARNINGS ? rows_per_notch : 1;
    } else if (mode == MODE_PROFILER && profiles_latest()) {
        command.id = COMMAND_RANK;
    }
    if (freeze_is_on() || mode == MODE_CONSOLE) {
        queue_add_from_hud(&command, 1);
    }
}

void clicks_press(const struct overlay *overlay, struct hud_pointer at, bool is_drag) {
    const struct hotspot *spot =
        overlay_hotspot_at(overlay, at, is_drag ? 1U << HOTSPOT_DRAWS : ~0U);
    int pixel[2];
    if (!is_drag && clicks_find_pixel(overlay, at, pixel)) {
        bool shows_texture = debugger_step(freeze_debugger())->view.selector.texture != 0;
        struct command command = {shows_texture ? COMMAND_CURSOR : COMMAND_PIXEL,
                                  .movement = MOVE_TO, .x = pixel[0], .y = pixel[1]};
        queue_add_from_hud(&command, 1);
    } else if (spot && spot->kind == HOTSPOT_KEY) {
        keys_queue_binding(spot->binding);
    } else if (spot && spot->kind <= HOTSPOT_DRAWS) {
        struct command command = spot->command;
        command.number += (size_t)(at.x - spot->area.x) * spot->draw_count / spot->area.width;
        queue_add_from_hud(&command, 1);
    }
}

void clicks_queue_commands(struct surface *surface) {
    struct hud_pointer at =
        pointer_is_hidden() ? (struct hud_pointer){0} : locate(surface, pointer_get_position());
    overlay_move_pointer(surface->overlay, at);
    struct pointer_event event;
    while (pointer_peek(&event)) {
        at = locate(surface, event.position);
        if (!at.is_here && !fingers_continue(surface, event.action)) {
            break;
        }
        pointer_pop();
        if (event.action == POINTER_CLICK || event.action == POINTER_DRAG) {
            clicks_press(surface->overlay, at, event.action == POINTER_DRAG);
        } else if (event.action == POINTER_SCROLL_UP || event.action == POINTER_SCROLL_DOWN) {
            clicks_turn_wheel(surface->overlay, at, event.action == POINTER_SCROLL_DOWN);
        } else {
            fingers_handle(surface, event.action, at);
        }
    }
    fingers_repeat(surface);
}
