#include "inject/session/queue.h"

#include "base/log.h"
#include "inject/input/keyboard.h"
#include "inject/session/screen.h"

#include <stdlib.h>

static void add_batch(struct session *session, const struct command *commands, size_t count,
                      uint64_t frame) {
    session->batches++;
    session->has_run_script |= frame != 0;
    for (size_t i = 0; i < count; i++) {
        struct queued *slot = ARRAY_PUSH(&session->queue);
        if (!slot) {
            log_message("out of memory: dropping '%s'", command_types[commands[i].id].name);
            session->script_has_failed |= frame != 0;
            return;
        }
        *slot = (struct queued){commands[i], session->batches, frame};
    }
}

void queue_add_request(struct session *session, struct request *request) {
    size_t count = request->commands.count;
    session->batches++;
    for (size_t i = 0; i < count; i++) {
        struct queued *slot = ARRAY_PUSH(&session->queue);
        if (slot) {
            *slot = (struct queued){request->commands.items[i], session->batches, 0,
                                    &request->answers[i]};
        } else {
            answer_give(&request->answers[i], "out of memory");
        }
    }
}

void queue_add_scheduled(struct session *session) {
    const struct options *options = &session->options;
    uint64_t frame = session->presented + 1;
    for (; session->next_scheduled < options->script.count; session->next_scheduled++) {
        const struct scheduled *next = &options->script.items[session->next_scheduled];
        if (next->frame > frame) {
            break;
        }
        add_batch(session, next->commands.items, next->commands.count, next->frame);
    }
    if (options->frames == frame) {
        add_batch(session, &(struct command){COMMAND_QUIT}, 1, frame);
    }
}

void queue_drop_scheduled(struct session *session) {
    size_t kept = 0;
    for (size_t i = session->queue_head; i < session->queue.count; i++) {
        if (!session->queue.items[i].frame) {
            session->queue.items[kept++] = session->queue.items[i];
        }
    }
    session->queue_head = 0;
    session->queue.count = kept;
}

/* Parsed once and kept, since the queue borrows their paths. */
static const command_list *commands_of(const struct session *session,
                                       const struct binding *binding) {
    static command_list *parsed;
    parsed = parsed ? parsed : calloc(binding_count, sizeof *parsed);
    command_list *list = parsed ? &parsed[binding - bindings] : NULL;
    struct error error;
    if (list && list->count == 0 &&
        !command_list_parse(list, binding->commands, session->options.directory, &error)) {
        command_list_finish(list);
    }
    return list;
}

static void reveal(struct session *session) {
    if (session->view.mode == MODE_HIDDEN) {
        view_set_mode(&session->view, session->view.last_shown);
    }
}

void queue_add_binding(struct session *session, const struct binding *binding) {
    const command_list *list = commands_of(session, binding);
    /* The console's keys are let through, since the key that opens it may be just ahead. */
    if ((binding->flags & BINDING_FROZEN) && !(binding->flags & BINDING_CONSOLE) &&
        !session_is_frozen(session) && !queue_needs_recording(session)) {
        screen_notify(session, true, "no frame is frozen; press %s first",
                      binding_cap("freeze").text);
        return;
    }
    if (binding->flags & BINDING_REVEALS) {
        reveal(session);
    }
    if (list) {
        add_batch(session, list->items, list->count, 0);
    }
}

void queue_add_command(struct session *session, struct command command) {
    add_batch(session, &command, 1, 0);
}

void queue_add_keys(struct session *session) {
    if (session->keyboard_times_taken != keyboard_times_taken()) {
        session->keyboard_times_taken = keyboard_times_taken();
        reveal(session);
        session->revision++;
    }
    if (session->keyboard_was_held != keyboard_is_held()) {
        session->keyboard_was_held = keyboard_is_held();
        /* With the keyboard given back, nothing would close the help. */
        session->view.panels &= session->keyboard_was_held ? ~0U : ~PANEL_BIT(PANEL_HELP);
        session->revision++;
    }
    for (const struct binding *binding; (binding = keyboard_take());) {
        queue_add_binding(session, binding);
    }
}

const struct queued *queue_peek(const struct session *session) {
    size_t head = session->queue_head;
    return head < session->queue.count ? &session->queue.items[head] : NULL;
}

struct queued queue_pop(struct session *session) {
    struct queued first = session->queue.items[session->queue_head++];
    if (session->queue_head == session->queue.count) {
        session->queue_head = 0;
        session->queue.count = 0;
    }
    return first;
}

void queue_drop_dependents(struct session *session, uint64_t batch) {
    const struct queued *next;
    while ((next = queue_peek(session)) && next->batch == batch &&
           next->command.id != COMMAND_RESUME && next->command.id != COMMAND_QUIT) {
        struct answer *answer = queue_pop(session).answer;
        if (answer) {
            answer_give(answer, "it was not run, since the command before it failed");
        }
    }
}

bool queue_needs_recording(const struct session *session) {
    for (size_t i = session->queue_head; i < session->queue.count; i++) {
        const struct command *command = &session->queue.items[i].command;
        /* A diagnosis takes many frames, none of which is to be recorded. */
        if (command->id == COMMAND_DIAGNOSE || command_needs(command) == NEEDS_RECORDED_FRAME) {
            return command->id != COMMAND_DIAGNOSE;
        }
    }
    return false;
}

bool queue_has_resuming_key(const struct session *session) {
    for (size_t i = session->queue_head; i < session->queue.count; i++) {
        const struct queued *queued = &session->queue.items[i];
        if (queued_is_by_hand(queued) && queued->command.id == COMMAND_FREEZE &&
            queued->command.switching == SWITCH_TOGGLE) {
            return true;
        }
    }
    return false;
}
