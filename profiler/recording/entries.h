/* Packing a recording's entries, and taking them apart again. */
#pragma once

#include "base/bytes.h"
#include "profiler/recording/format.h"

/* A zeroed one is empty. */
struct entries {
    struct text bytes; /* whole entries */
    struct text body;  /* of the one under way */
};

/* Puts the body behind the others, and starts the next. */
void entries_close(struct entries *entries, enum entry_type type);
void entries_finish(struct entries *entries);

static inline void entries_put(struct entries *entries, uint64_t number) {
    bytes_put_number(&entries->body, number);
}

static inline void entries_put_text(struct entries *entries, const char *text) {
    bytes_put_text(&entries->body, text);
}

/* A span of time; one below 0 is stored as 0. */
void entries_put_ms(struct entries *entries, double ms);

/* 0 for an unknown value, or else one more than it. */
void entries_put_value(struct entries *entries, enum column_unit unit, double value);

/* Adds a system entry of one pair. */
void entries_add_fact(struct entries *entries, const char *key, const char *text);

/* The block that ends a file which a later run was to replace. It is always the same. */
struct text entries_make_stale_block(void);

struct packed_entry {
    uint64_t type;
    struct cursor body;
    struct cursor whole;
};

/* Takes the next one. False at the end, and before one that is cut short, which is then left. */
bool entries_next(struct cursor *bytes, struct packed_entry *entry);

static inline uint64_t packed_entry_first_field(const struct packed_entry *entry) {
    struct cursor body = entry->body;
    return cursor_number(&body);
}

/* Whether it belongs to one frame, whose number is then its first field. */
static inline bool packed_entry_is_of_a_frame(const struct packed_entry *entry) {
    uint64_t type = entry->type;
    return (type >= ENTRY_FRAME && type <= ENTRY_PROFILE && type != ENTRY_MESSAGE) ||
           type == ENTRY_SAMPLES || type == ENTRY_HITCH || type == ENTRY_EXPLANATION;
}

/* What a file starts with. */
void entries_put_file_header(struct text *file);

/* Wraps whole entries in blocks, so that damage costs no frame before it. */
void entries_make_blocks(const struct text *bytes, struct text *blocks);

/* The same in less room, for a file that cannot be cut short, as in a page. */
void entries_make_large_blocks(const struct text *bytes, struct text *blocks);
