/* The console's history: one for the process, bounded, and open to any thread. */
#pragma once

#include "base/choice.h"

struct stack; /* see stacks/stack.h; one that is given here must last for good */

enum message_kind {
    MESSAGE_DRIVER,
    MESSAGE_ERROR,
    MESSAGE_SHADER,
    MESSAGE_RESOURCE,
    MESSAGE_MARKER,
    MESSAGE_ADVICE,
    MESSAGE_KIND_COUNT,
};

enum {
    MESSAGES_PER_KIND = 200, /* past this, the one of that kind seen longest ago goes */
    MESSAGE_MAX_BYTES = 4096,
};

extern const char *const message_kind_names[MESSAGE_KIND_COUNT];
extern const struct choices message_kind_choices;

/*
 * Equal texts fold into a count. The text is made plain: it is cut to length, and malformed UTF-8
 * and control characters other than line breaks are spelled out, as in \x1b.
 */
PRINTF_LIKE(2) void messages_add(enum message_kind kind, const char *format, ...);

/* The same, but equal texts with different stacks stay apart. */
PRINTF_LIKE(3)
void messages_add_from(enum message_kind kind, const struct stack *stack, const char *format, ...);

/* Messages with the same kind and key fold, and the newest text and stack are kept. */
PRINTF_LIKE(4)
void messages_add_folded(enum message_kind kind, uint64_t key, const struct stack *stack,
                         const char *format, ...);

/* The frame that messages belong to from now on; 1 at first. */
void messages_set_frame(uint64_t frame);

/* While stopped, the history takes no message. */
void messages_set_stopped(bool is_stopped);
void messages_clear(void);

struct message {
    enum message_kind kind;
    uint64_t serial; /* from 1, in order of first appearance */
    uint64_t count;
    uint64_t first_frame;
    uint64_t last_frame;
    char *text;
    const struct stack *stack; /* NULL for none */
};

/*
 * Visits those that have come or been repeated since a revision, and returns the current one. A
 * new stack counts as a new text.
 */
typedef void message_visitor(const struct message *message, bool has_new_text, void *data);
uint64_t messages_visit(uint64_t since, message_visitor *visit, void *data);

/* A copy of the history, oldest first. A zeroed list is empty. */
struct message_list {
    ARRAY(struct message) all;
    uint64_t dropped; /* pushed out since the last clear */
    uint64_t revision;
};

/* Brings the copy up to date. Costs next to nothing when it is so already. */
void message_list_update(struct message_list *list);
void message_list_finish(struct message_list *list);
