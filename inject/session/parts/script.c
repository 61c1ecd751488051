#include "inject/session/parts/script.h"

#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"

static bool is_followed;
static size_t next_step;
static bool has_begun;
static atomic_bool has_failed;

void script_start(void) {
    is_followed = process_may_become_first();
    if (is_followed) {
        experiment_mask_set_for_user(process_options()->experiments & present_api()->experiments);
        has_begun = process_options()->experiments != 0;
    }
}

static const struct scheduled *step_at(size_t index) {
    const struct options *options = process_options();
    return is_followed && index < options->script.count ? &options->script.items[index] : NULL;
}

static void add_to_queue(const struct command *commands, size_t count, uint64_t frame,
                         bool passes_hold) {
    has_begun = true;
    if (!queue_add_from_script(commands, count, frame, passes_hold)) {
        script_note_failure();
    }
}

void script_queue_commands(void) {
    uint64_t frame = present_frame_number();
    for (const struct scheduled *step; (step = step_at(next_step)) && step->frame <= frame;
         next_step++) {
        const struct command *first = step->commands.items;
        bool cancels = first->id == COMMAND_CANCEL ||
                       (command_is_freeze_when(first) && first->switching == SWITCH_OFF);
        add_to_queue(first, step->commands.count, step->frame, cancels);
    }
    if (script_last_frame() == frame) {
        add_to_queue(&(struct command){COMMAND_QUIT}, 1, frame, true);
    }
}

bool script_has_begun(void) {
    return has_begun;
}

void script_abandon(void) {
    is_followed = false;
    has_failed = false;
}

bool script_has_command(uint64_t last_frame, bool (*test)(const struct command *command)) {
    const struct scheduled *step;
    for (size_t i = next_step; (step = step_at(i)) && step->frame <= last_frame; i++) {
        ARRAY_FOR_EACH (command, &step->commands) {
            if (test(command)) {
                return true;
            }
        }
    }
    return false;
}

uint64_t script_next_frame(void) {
    const struct scheduled *step = step_at(next_step);
    return step ? step->frame : 0;
}

uint64_t script_last_frame(void) {
    return is_followed ? process_options()->frames : 0;
}

void script_note_failure(void) {
    has_failed = true;
}

bool script_has_failed(void) {
    return has_failed;
}
