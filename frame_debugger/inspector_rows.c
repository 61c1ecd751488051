#include "frame_debugger/inspector_rows.h"

#include "base/id_map.h"

#include <string.h>

static const char *keep(struct inspector_rows *table, const char *text) {
    const char *copy = text[0] ? arena_copy(&table->arena, text, strlen(text) + 1) : "";
    table->has_failed |= !copy;
    return copy ? copy : "";
}

struct inspector_row *inspector_rows_add(struct inspector_rows *table, enum inspector_row_kind kind,
                                         const char *label, const char *format, ...) {
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(value, sizeof value, format, arguments);
    va_end(arguments);
    struct inspector_row *row = ARRAY_PUSH(&table->rows);
    table->has_failed |= !row;
    row = row ? row : &table->spare;
    *row = (struct inspector_row){kind, keep(table, label), keep(table, value)};
    return row;
}

void inspector_rows_add_source(struct inspector_rows *table, const char *source) {
    for (size_t number = 1; *source; number++) {
        char label[24];
        size_t length = strcspn(source, "\n");
        inspector_rows_add(table, INSPECTOR_ROW_TEXT,
                           text_format(label, sizeof label, "%3zu", number), "%.*s", (int)length,
                           source);
        source += length + (source[length] == '\n');
    }
}

/* A field is known by its label and the heading above it. */
static uint64_t key_of(const struct inspector_row *row, uint64_t *heading) {
    if (row->kind == INSPECTOR_ROW_HEADING) {
        *heading = id_hash(0, row->value, strlen(row->value));
    }
    return id_hash(*heading, row->label, strlen(row->label));
}

void inspector_rows_mark_changes(struct inspector_rows *table,
                                 const struct inspector_rows *previous) {
    struct id_map values = {0};
    uint64_t heading = 0;
    ARRAY_FOR_EACH (row, &previous->rows) {
        uint64_t key = key_of(row, &heading);
        table->has_failed |=
            row->kind == INSPECTOR_ROW_FIELD && !id_map_put(&values, key, (void *)row->value);
    }
    heading = 0;
    ARRAY_FOR_EACH (row, &table->rows) {
        const char *was = id_map_get(&values, key_of(row, &heading));
        if (row->kind == INSPECTOR_ROW_FIELD && (!was || strcmp(was, row->value) != 0)) {
            row->is_changed = true;
            row->was = was ? keep(table, was) : NULL;
            table->change_count++;
        }
    }
    id_map_finish(&values, NULL);
}

void inspector_rows_finish(struct inspector_rows *table) {
    ARRAY_FINISH(&table->rows);
    arena_finish(&table->arena);
    *table = (struct inspector_rows){0};
}
