#include "inject/session/parts/fingers.h"

#include "base/real_time.h"
#include "inject/input/keyboard.h"
#include "inject/input/touch.h"
#include "inject/session/parts/clicks.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/keys.h"
#include "inject/session/parts/overlay.h"
#include "inject/session/parts/queue.h"

#include <stdlib.h>

enum {
    /* A small screen's pixels are larger, so a finger's reach is a share of its shorter side. */
    REACHES_ACROSS = 24,
    MIN_REACH = 12,
    REPEAT_DELAY_NS = 500 * NS_PER_MS,
    REPEAT_INTERVAL_NS = 80 * NS_PER_MS,
};

enum stroke {
    STROKE_NONE,
    STROKE_TAP, /* so far */
    STROKE_HOLD,
    STROKE_SCROLL,
    STROKE_SCRUB,
    STROKE_PICTURE,
};

static struct {
    enum stroke stroke;
    const struct surface *surface; /* only compared */
    struct hud_pointer origin;
    struct hud_pointer last; /* up to where a drag has acted */
    int64_t repeat_due_ns;
} finger;

static int reach_on(const struct surface *surface) {
    return MAX_OF(MIN_OF(surface->width, surface->height) / REACHES_ACROSS, MIN_REACH);
}

static bool is_on(const struct surface *surface, struct hud_pointer at, enum hotspot_kind kind) {
    const struct hotspot *spot = overlay_hotspot_at(surface->overlay, at, ~0U);
    return spot && spot->kind == kind;
}

/* The nearest point of a button within reach, or else the point itself. The picture is exact. */
static struct hud_pointer aim(const struct surface *surface, struct hud_pointer at) {
    static const int directions[][2] = {{0, -3},  {0, 3},  {-3, 0}, {3, 0},
                                        {-2, -2}, {2, -2}, {-2, 2}, {2, 2}};
    int reach = is_on(surface, at, HOTSPOT_PICTURE) ? 0 : reach_on(surface);
    for (int distance = 0; distance < reach; distance++) {
        for (size_t i = 0; i < COUNT_OF(directions); i++) {
            struct hud_pointer near = {true, at.x + directions[i][0] * distance / 3,
                                       at.y + directions[i][1] * distance / 3};
            const struct hotspot *spot = overlay_hotspot_at(surface->overlay, near, ~0U);
            if (spot && spot->kind <= HOTSPOT_DRAWS) {
                return near;
            }
        }
    }
    return at;
}

/* A zoomed picture follows the finger. In a whole one, the cursor does. */
static void drag_picture(const struct overlay *overlay, struct hud_pointer at) {
    const struct hotspot *spot = overlay_hotspot_at(overlay, at, 1U << HOTSPOT_PICTURE);
    struct viewer *viewer = freeze_is_on() ? debugger_viewer(freeze_debugger()) : NULL;
    int pixel[2];
    if (spot && viewer && viewer->zoom > 1) {
        double *centre = viewer->centre;
        centre[0] = CLAMP(centre[0] - (double)(at.x - finger.last.x) / spot->picture.width, 0, 1);
        centre[1] = CLAMP(centre[1] - (double)(at.y - finger.last.y) / spot->picture.height, 0, 1);
        hud_state_invalidate();
    } else if (clicks_find_pixel(overlay, at, pixel)) {
        queue_add_from_hud(
            &(struct command){COMMAND_CURSOR, .movement = MOVE_TO, .x = pixel[0], .y = pixel[1]},
            1);
    }
    finger.last = at;
}

/* The list follows the finger, so a drag upwards scrolls down. */
static void scroll(const struct surface *surface, struct hud_pointer at) {
    int notch = reach_on(surface) * 3 / 2;
    while (abs(at.y - finger.last.y) >= notch) {
        bool is_down = at.y < finger.last.y;
        finger.last.y += is_down ? -notch : notch;
        clicks_turn_wheel(surface->overlay, finger.origin, is_down);
    }
}

static enum stroke choose_drag(const struct surface *surface, struct hud_pointer at) {
    if (is_on(surface, finger.origin, HOTSPOT_PICTURE)) {
        return STROKE_PICTURE;
    }
    struct hud_pointer aimed = aim(surface, finger.origin);
    if (abs(at.x - finger.origin.x) > abs(at.y - finger.origin.y) &&
        is_on(surface, aimed, HOTSPOT_DRAWS)) {
        finger.origin = aimed;
        return STROKE_SCRUB;
    }
    return STROKE_SCROLL;
}

static void move(const struct surface *surface, struct hud_pointer at) {
    bool has_left =
        MAX_OF(abs(at.x - finger.origin.x), abs(at.y - finger.origin.y)) > reach_on(surface);
    if (has_left && finger.stroke == STROKE_TAP) {
        finger.stroke = choose_drag(surface, at);
    } else if (has_left && finger.stroke == STROKE_HOLD) {
        finger.stroke = STROKE_NONE;
    }
    if (finger.stroke == STROKE_PICTURE) {
        drag_picture(surface->overlay, at);
    } else if (finger.stroke == STROKE_SCRUB) {
        clicks_press(surface->overlay, (struct hud_pointer){true, at.x, finger.origin.y}, true);
    } else if (finger.stroke == STROKE_SCROLL) {
        scroll(surface, at);
    }
}

bool fingers_continue(const struct surface *surface, enum pointer_action action) {
    return surface == finger.surface && action > POINTER_TOUCH_BEGIN;
}

void fingers_handle(const struct surface *surface, enum pointer_action action,
                    struct hud_pointer at) {
    if (action == POINTER_TOUCH_BEGIN) {
        /* A touch that brings the buttons up must not hit what then lies under it. */
        struct view *view = hud_state_view();
        finger.stroke = view->uses_touch && view->mode != MODE_HIDDEN ? STROKE_TAP : STROKE_NONE;
        view->uses_touch = true;
        view_reveal(view);
        hud_state_invalidate();
        finger.surface = surface;
        finger.origin = at;
        finger.last = at;
        finger.repeat_due_ns = real_time_ns() + REPEAT_DELAY_NS;
    } else if (action == POINTER_TOUCH_MOVE) {
        move(surface, at.is_here ? at : finger.last);
    } else {
        if (action == POINTER_TOUCH_END && finger.stroke == STROKE_TAP) {
            clicks_press(surface->overlay, aim(surface, finger.origin), false);
        }
        finger.stroke = STROKE_NONE;
    }
}

void fingers_repeat(const struct surface *surface) {
    if (!keyboard_is_exclusive()) {
        finger.stroke = STROKE_NONE;
    }
    if ((finger.stroke != STROKE_TAP && finger.stroke != STROKE_HOLD) ||
        surface != finger.surface || !touch_is_hidden() || queue_peek() ||
        real_time_ns() < finger.repeat_due_ns) {
        return;
    }
    const struct hotspot *spot =
        overlay_hotspot_at(surface->overlay, aim(surface, finger.origin), ~0U);
    if (spot && spot->kind == HOTSPOT_KEY && (spot->binding->flags & BINDING_REPEATS)) {
        finger.stroke = STROKE_HOLD;
        finger.repeat_due_ns = real_time_ns() + REPEAT_INTERVAL_NS;
        keys_queue_binding(spot->binding);
    }
}
