#include "inject/session/parts/waiting.h"

#include "base/log.h"
#include "inject/control/status.h"
#include "inject/input/keyboard.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/queue.h"

static const char *announced;
static const char *published;

/* The script names its frames, so nobody waits for those of its commands that take no time. */
static const char *find_waiting_command(void) {
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_at(i)); i++) {
        enum command_id id = queued->command.id;
        bool is_awaited = queued->origin != FROM_SCRIPT || id == COMMAND_DIAGNOSE ||
                          command_needs(&queued->command) == NEEDS_CAPTURED_FRAME;
        if (is_awaited && id != COMMAND_QUIT && command_needs(&queued->command) != NEEDS_NOTHING) {
            return command_types[id].name;
        }
    }
    return NULL;
}

static void announce(const char *command) {
    if (command == announced) {
        return;
    }
    static char label[64];
    text_format(label, sizeof label, "%s: waiting for the next frame", command ? command : "");
    announced = command;
    hud_state_set_waiting(command ? label : NULL);
    keyboard_set_cancellable(command || diagnosing_is_on());
    if (command && frame_capture_refusal()) {
        hud_state_notify(NOTICE_FAILURE, "The last frame could not be frozen, because %s.",
                         frame_capture_refusal());
        log_message("%s waits for another frame. %s", command, hud_state_notice()->message.text);
    }
}

static void publish(const char *command) {
    if (command != published) {
        published = command;
        status_set_waiting(command);
    }
}

static void take_escape(void) {
    if (keyboard_has_cancelled()) {
        keyboard_set_cancellable(true);
        queue_add_from_hud(&(struct command){COMMAND_CANCEL}, 1);
    }
}

/* The HUD has a panel for `freeze when`, and Esc must still lead back to the app that is to meet
 * it. */
void waiting_update(void) {
    take_escape();
    announce(find_waiting_command());
    publish(!announced && freeze_condition_text() ? command_types[COMMAND_FREEZE].name : announced);
}

void waiting_end(void) {
    if (announced) {
        take_escape();
        announce(NULL);
    }
    publish(NULL);
}
