#include "inject/session/parts/cancelling.h"

#include "inject/control/viewers.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/reply.h"

static const struct queued *running;

static bool is_abandoned(const struct queued *queued) {
    return (queued->answer && queued->answer->request->is_abandoned) ||
           (queued->viewer && !viewers_is_present(queued->viewer));
}

/* For a person at the HUD that is no failure. */
static void cancel_at(size_t index) {
    struct queued queued = queue_take(index);
    if (index == 0 && queued.command.id == COMMAND_DIAGNOSE) {
        diagnosing_abandon();
        diagnosing_take_outcome();
    }
    if (queued.origin != FROM_HUD) {
        reply_failure(&queued, "cancelled");
    }
}

static void cancel_older(uint64_t batch, bool (*is_chosen)(const struct command *command)) {
    freeze_condition_cancel();
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_at(i));) {
        uint64_t own_batch = queued->batch;
        if (own_batch >= batch || !is_chosen(&queued->command)) {
            i++;
            continue;
        }
        cancel_at(i);
        queued = queue_at(i);
        if (queued && queued->batch == own_batch) {
            queue_fail_dependents(own_batch,
                                  "it was not run, since the command before it was cancelled");
        }
    }
}

static bool waits_for_frame(const struct command *command) {
    return command->id != COMMAND_QUIT &&
           (command_needs(command) != NEEDS_NOTHING || command_is_freeze_when(command));
}

static bool is_freeze(const struct command *command) {
    return command->id == COMMAND_FREEZE;
}

void cancelling_give_up(uint64_t batch) {
    cancel_older(batch, waits_for_frame);
}

void cancelling_give_up_freezes(uint64_t batch) {
    cancel_older(batch, is_freeze);
}

/* A line that has frozen the app, and meant to let it run again, still does. */
static bool ends_own_freeze(const struct queued *queued) {
    if (queued->command.id != COMMAND_RESUME || !queued->answer || !freeze_is_on()) {
        return false;
    }
    for (const struct answer *earlier = queued->answer->request->answers; earlier < queued->answer;
         earlier++) {
        if (earlier->command->id == COMMAND_FREEZE && earlier->has_succeeded) {
            return true;
        }
    }
    return false;
}

void cancelling_drop_abandoned(void) {
    uint64_t viewer = freeze_condition_viewer();
    const struct queued *queued = queue_held_at(0);
    if ((queued && is_abandoned(queued)) || (viewer && !viewers_is_present(viewer))) {
        freeze_condition_cancel();
    }
    for (size_t i = 0; (queued = queue_at(i));) {
        if (is_abandoned(queued) && !ends_own_freeze(queued)) {
            cancel_at(i);
        } else {
            i++;
        }
    }
}

bool cancelling_find_command(size_t *index) {
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_at(i)); i++) {
        if (queued->command.id == COMMAND_CANCEL && queued->opens_batch) {
            *index = i;
            return true;
        }
    }
    return false;
}

void cancelling_note_running(const struct queued *queued) {
    running = queued;
}

bool cancelling_is_due(void) {
    return (running && is_abandoned(running)) || cancelling_find_command(&(size_t){0});
}
