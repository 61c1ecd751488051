#include "profiler/recording/entries.h"

#include "base/number.h"
#include "base/real_time.h"

void entries_close(struct entries *entries, enum entry_type type) {
    struct text *body = &entries->body;
    bytes_put_number(&entries->bytes, type);
    bytes_put_number(&entries->bytes, body->length);
    text_append_bytes(&entries->bytes, text_string(body), body->length);
    entries->bytes.failed |= body->failed;
    text_clear(body);
}

void entries_finish(struct entries *entries) {
    text_finish(&entries->bytes);
    text_finish(&entries->body);
}

void entries_put_ms(struct entries *entries, double ms) {
    entries_put(entries, number_round_to_count(ms * NS_PER_MS));
}

void entries_put_value(struct entries *entries, enum column_unit unit, double value) {
    double stored = unit == COLUMN_MS ? value * NS_PER_MS : value;
    entries_put(entries, value >= 0 ? 1 + number_round_to_count(stored) : 0);
}

bool entries_next(struct cursor *bytes, struct packed_entry *entry) {
    struct cursor rest = *bytes;
    entry->type = cursor_number(&rest);
    entry->body = cursor_text(&rest);
    entry->whole = (struct cursor){bytes->at, rest.at};
    bytes->at = rest.failed ? bytes->at : rest.at;
    return !rest.failed;
}

void entries_put_file_header(struct text *file) {
    char header[RECORDING_HEADER_SIZE] = RECORDING_MAGIC;
    bytes_store_32(header + RECORDING_MAGIC_SIZE, RECORDING_VERSION);
    text_append_bytes(file, header, sizeof header);
}

static void put_block(struct text *blocks, const char *start, const char *end) {
    char header[RECORDING_BLOCK_HEADER_SIZE];
    size_t size = (size_t)(end - start);
    bytes_store_32(header, (uint32_t)size);
    bytes_store_32(header + 4, bytes_crc32(start, size));
    text_append_bytes(blocks, header, sizeof header);
    text_append_bytes(blocks, start, size);
}

static void make_blocks(const struct text *bytes, ptrdiff_t target_size, bool splits_frames,
                        struct text *blocks) {
    const char *start = text_string(bytes);
    struct cursor cursor = {start, start + bytes->length};
    for (struct packed_entry entry; entries_next(&cursor, &entry);) {
        if (!cursor_left(&cursor) || (splits_frames && *cursor.at == ENTRY_FRAME) ||
            cursor.at - start >= target_size) {
            put_block(blocks, start, cursor.at);
            start = cursor.at;
        }
    }
}

void entries_make_blocks(const struct text *bytes, struct text *blocks) {
    make_blocks(bytes, 4096, true, blocks);
}

void entries_make_large_blocks(const struct text *bytes, struct text *blocks) {
    make_blocks(bytes, 1 << 20, false, blocks);
}

void entries_add_fact(struct entries *entries, const char *key, const char *text) {
    entries_put_text(entries, key);
    entries_put_text(entries, text);
    entries_close(entries, ENTRY_SYSTEM);
}

struct text entries_make_stale_block(void) {
    struct entries entries = {0};
    struct text block = {0};
    entries_add_fact(&entries, RECORDING_KEY_STALE, "yes");
    entries_make_blocks(&entries.bytes, &block);
    entries_finish(&entries);
    return block;
}
