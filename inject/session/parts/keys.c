#include "inject/session/parts/keys.h"

#include "base/log.h"
#include "inject/input/keyboard.h"
#include "inject/input/touch.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"

#include <stdlib.h>

static void open_input(struct surface *surface) {
    enum input_setting setting = process_settings()->input;
    if (surface->has_tried_input ||
        !input_is_due(&surface->native, setting, surface->history.added)) {
        return;
    }
    struct error error;
    surface->has_tried_input = true;
    surface->input = input_open(&surface->native, setting, &error);
    if (!surface->input && error.text[0]) {
        log_message("the hotkeys are off: %s", error.text);
    }
}

void keys_poll_window(struct surface *surface) {
    open_input(surface);
    /* With no HUD to say so, a held keyboard would look like a hung app. */
    if (surface->hud_is_off) {
        keyboard_set_held(false);
    }
    if (surface->input && surface->input->ops->set_size) {
        surface->input->ops->set_size(surface->input, surface->width, surface->height);
    }
    if (surface->input) {
        surface->input->ops->poll(surface->input);
    }
    keyboard_note_frame();
}

/* Parsed once and kept, since the queue borrows their paths. NULL without memory. */
static const command_list *commands_of(const struct binding *binding) {
    static command_list *parsed;
    parsed = parsed ? parsed : calloc(binding_count, sizeof *parsed);
    command_list *list = parsed ? &parsed[binding - bindings] : NULL;
    struct error error;
    if (list && list->count == 0 &&
        !command_list_parse(list, binding->commands, process_options()->directory, &error)) {
        command_list_finish(list);
    }
    return list;
}

void keys_queue_binding(const struct binding *binding) {
    const command_list *list = commands_of(binding);
    /* The console's keys are let through, since the key that opens it may be just ahead. */
    if ((binding->flags & BINDING_FROZEN) && !(binding->flags & BINDING_CONSOLE) &&
        !freeze_is_on() && !queue_needs_capture()) {
        hud_state_notify(NOTICE_FAILURE, "no frame is frozen; first %s",
                         binding_advice("freeze", hud_state_view()->uses_touch).text);
        return;
    }
    if (binding->flags & BINDING_REVEALS) {
        view_reveal(hud_state_view());
    }
    if (list) {
        queue_add_from_hud(list->items, list->count);
    }
}

static void follow_keyboard_owner(void) {
    static unsigned times_taken;
    static bool was_held;
    static bool was_exclusive;
    if (times_taken != keyboard_times_taken()) {
        times_taken = keyboard_times_taken();
        view_reveal(hud_state_view());
        hud_state_invalidate();
    }
    if (was_held != keyboard_is_held()) {
        was_held = keyboard_is_held();
        hud_state_invalidate();
    }
    /* With the input given back, nothing would close the help. */
    if (was_exclusive && !keyboard_is_exclusive()) {
        hud_state_view()->panels &= ~PANEL_BIT(PANEL_HELP);
        hud_state_invalidate();
    }
    was_exclusive = keyboard_is_exclusive();
}

static void follow_last_device(void) {
    static bool has_seen_key;
    enum input_device device = keyboard_take_last_device();
    struct view *view = hud_state_view();
    has_seen_key |= device == DEVICE_KEYBOARD;
    bool uses_touch = device == DEVICE_NONE ? view->uses_touch : device == DEVICE_TOUCH_SCREEN;
    bool offers_touch = touch_has_screen() && !has_seen_key;
    if (view->uses_touch != uses_touch || view->offers_touch != offers_touch) {
        view->uses_touch = uses_touch;
        view->offers_touch = offers_touch;
        hud_state_invalidate();
    }
}

void keys_queue_commands(void) {
    follow_last_device();
    follow_keyboard_owner();
    for (const struct binding *binding; (binding = keyboard_take());) {
        keys_queue_binding(binding);
    }
}

void keys_request_frame(struct surface *surface) {
    const struct queued *waiting = queue_peek();
    struct input_backend *backend = surface->input;
    if (waiting && waiting->origin != FROM_SCRIPT && backend && backend->ops->request_frame) {
        backend->ops->request_frame(backend);
    }
}
