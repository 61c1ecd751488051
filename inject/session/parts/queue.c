#include "inject/session/parts/queue.h"

#include "base/log.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/lock.h"

#include <assert.h>
#include <string.h>

static ARRAY(struct queued) queue, held;
static bool is_script_held;
static size_t head;
static uint64_t batches;

static bool is_held_with_script(const struct queued *queued) {
    return is_script_held && queued->origin == FROM_SCRIPT && !queued->passes_hold;
}

static bool push(struct queued queued) {
    assert(session_is_locked());
    struct queued *slot = is_held_with_script(&queued) ? ARRAY_PUSH(&held) : ARRAY_PUSH(&queue);
    if (slot) {
        *slot = queued;
    }
    return slot != NULL;
}

static bool add_batch(const struct command *commands, size_t count, struct queued like) {
    like.batch = ++batches;
    for (size_t i = 0; i < count; i++) {
        like.command = commands[i];
        like.opens_batch = i == 0;
        if (!push(like)) {
            log_message("out of memory: dropping '%s'", command_types[commands[i].id].name);
            return false;
        }
    }
    return true;
}

void queue_add_from_hud(const struct command *commands, size_t count) {
    add_batch(commands, count, (struct queued){.origin = FROM_HUD});
}

bool queue_add_from_script(const struct command *commands, size_t count, uint64_t frame,
                           bool passes_hold) {
    return add_batch(
        commands, count,
        (struct queued){.origin = FROM_SCRIPT, .frame = frame, .passes_hold = passes_hold});
}

void queue_add_request(struct request *request) {
    /* The last answer may free the request. */
    size_t count = request->commands.count;
    batches++;
    for (size_t i = 0; i < count; i++) {
        struct answer *answer = &request->answers[i];
        if (!push((struct queued){*answer->command, FROM_REQUEST, batches, .answer = answer,
                                  .opens_batch = i == 0, .viewer = request->viewer})) {
            answer_give(answer, "out of memory");
        }
    }
}

static void push_first(struct queued queued) {
    const struct queued *added = head == 0 ? ARRAY_PUSH(&queue) : NULL;
    if (added) {
        memmove(queue.items + 1, queue.items, (queue.count - 1) * sizeof queued);
        head = 1;
    }
    if (head > 0) {
        assert(queue.items);
        queue.items[--head] = queued;
    } else if (queued.answer) {
        answer_give(queued.answer, "out of memory");
    } else {
        log_message("out of memory: dropping '%s'", command_types[queued.command.id].name);
    }
}

void queue_add_first(const struct command *command, uint64_t viewer) {
    push_first((struct queued){*command, FROM_HUD, ++batches, .viewer = viewer});
}

bool queue_hold(uint64_t batch, bool holds_script) {
    assert(session_is_locked() && held.count == 0);
    is_script_held = holds_script;
    bool has_room = true;
    size_t kept = 0;
    for (size_t i = head; i < queue.count; i++) {
        const struct queued *queued = &queue.items[i];
        bool is_held = has_room && (queued->batch == batch || is_held_with_script(queued));
        struct queued *slot = is_held ? ARRAY_PUSH(&held) : NULL;
        has_room &= !is_held || slot;
        *(slot ? slot : &queue.items[kept++]) = *queued;
    }
    head = 0;
    queue.count = kept;
    return has_room;
}

void queue_release_held(void) {
    is_script_held = false;
    while (held.count > 0) {
        push_first(held.items[--held.count]);
    }
}

const struct queued *queue_held_at(size_t index) {
    return index < held.count ? &held.items[index] : NULL;
}

const struct queued *queue_at(size_t index) {
    return head + index < queue.count ? &queue.items[head + index] : NULL;
}

struct queued queue_take(size_t index) {
    assert(session_is_locked() && queue_at(index));
    struct queued taken = queue.items[head + index];
    memmove(queue.items + head + 1, queue.items + head, index * sizeof taken);
    if (++head == queue.count) {
        head = 0;
        queue.count = 0;
    }
    return taken;
}

void queue_fail_dependents(uint64_t batch, const char *why) {
    size_t index = 0;
    const struct queued *next;
    while ((next = queue_at(index)) && next->batch != batch) {
        index++;
    }
    while ((next = queue_at(index)) && next->batch == batch && next->command.id != COMMAND_RESUME &&
           next->command.id != COMMAND_QUIT) {
        struct answer *answer = queue_take(index).answer;
        if (answer) {
            answer_give(answer, why);
        }
    }
}

void queue_drop_script(void) {
    queue_release_held();
    size_t kept = 0;
    for (size_t i = head; i < queue.count; i++) {
        if (queue.items[i].origin != FROM_SCRIPT) {
            queue.items[kept++] = queue.items[i];
        }
    }
    head = 0;
    queue.count = kept;
}

bool queue_needs_capture(void) {
    for (size_t i = head; i < queue.count; i++) {
        const struct command *command = &queue.items[i].command;
        /* A diagnosis takes many frames, and asks for the one that it needs. */
        if (command->id == COMMAND_DIAGNOSE || command_needs(command) == NEEDS_CAPTURED_FRAME) {
            return command->id != COMMAND_DIAGNOSE || diagnosing_needs_capture();
        }
    }
    return false;
}

bool queue_has_resuming_key(void) {
    for (size_t i = head; i < queue.count; i++) {
        const struct queued *queued = &queue.items[i];
        if (queued->origin == FROM_HUD && queued->command.id == COMMAND_FREEZE &&
            queued->command.switching == SWITCH_TOGGLE) {
            return true;
        }
    }
    return false;
}

void queue_forget_all(void) {
    held.count = 0;
    is_script_held = false;
    head = 0;
    queue.count = 0;
}
