#include "cli/serve/tables.h"

#include <stdlib.h>

enum {
    MAX_WORDING_BYTES = 4 << 20 /* since an app can make new messages for ever */
};

/* Only its latest entries, since a message may be repeated or reworded in every frame. */
struct message_entries {
    struct text wording; /* with its stack */
    struct text repeat;
};

static void put(struct text *text, const struct packed_entry *entry) {
    text_append_bytes(text, entry->whole.at, cursor_left(&entry->whole));
}

void tables_add(struct tables *tables, const struct packed_entry *entry) {
    bool is_stack = entry->type == ENTRY_MESSAGE_STACK;
    if (!is_stack && entry->type != ENTRY_MESSAGE) {
        put(&tables->entries, entry);
        return;
    }
    struct cursor body = entry->body;
    if (!is_stack) {
        cursor_number(&body); /* the last frame */
    }
    uint64_t serial = cursor_number(&body);
    struct message_entries *message =
        id_map_get_or_add(&tables->messages, serial, sizeof *message, &(bool){0});
    if (!message) {
        tables->entries.failed = true;
        return;
    }
    if (is_stack) {
        put(&message->wording, entry);
        return;
    }
    cursor_number(&body); /* the count */
    cursor_number(&body); /* the first frame */
    struct text *replaced = cursor_left(&body) ? &message->wording : &message->repeat;
    text_clear(&message->repeat);
    text_clear(replaced);
    put(replaced, entry);
}

static void free_message(void *data) {
    struct message_entries *message = data;
    text_finish(&message->wording);
    text_finish(&message->repeat);
    free(message);
}

static void keep(struct tables *tables, const struct text *entries) {
    text_append_bytes(&tables->entries, text_string(entries), entries->length);
    tables->entries.failed |= entries->failed;
}

size_t tables_settle(struct tables *tables) {
    for (size_t i = 0; i < tables->messages.capacity; i++) {
        const struct message_entries *message = tables->messages.slots[i].value;
        if (!message) {
            continue;
        }
        if (tables->wording_bytes < MAX_WORDING_BYTES) {
            tables->wording_bytes += message->wording.length;
            keep(tables, &message->wording);
        }
        keep(tables, &message->repeat);
    }
    id_map_finish(&tables->messages, free_message);
    return tables->entries.length;
}

void tables_finish(struct tables *tables) {
    text_finish(&tables->entries);
    id_map_finish(&tables->messages, free_message);
}
