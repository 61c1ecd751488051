#include "frame_debugger/sheet.h"

#include "base/id_map.h"

#include <string.h>

static const char *keep(struct sheet *sheet, const char *text) {
    const char *copy = text[0] ? arena_copy(&sheet->arena, text, strlen(text) + 1) : "";
    sheet->has_failed |= !copy;
    return copy ? copy : "";
}

struct sheet_row *sheet_add(struct sheet *sheet, enum sheet_row_kind kind, const char *label,
                            const char *format, ...) {
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(value, sizeof value, format, arguments);
    va_end(arguments);
    struct sheet_row *row = ARRAY_PUSH(&sheet->rows);
    sheet->has_failed |= !row;
    row = row ? row : &sheet->spare;
    *row = (struct sheet_row){kind, keep(sheet, label), keep(sheet, value)};
    return row;
}

void sheet_add_source(struct sheet *sheet, const char *source) {
    for (size_t number = 1; *source; number++) {
        char label[24];
        size_t length = strcspn(source, "\n");
        sheet_add(sheet, SHEET_TEXT, text_format(label, sizeof label, "%3zu", number), "%.*s",
                  (int)length, source);
        source += length + (source[length] == '\n');
    }
}

/* A field is known by its label and the heading above it. */
static uint64_t key_of(const struct sheet_row *row, uint64_t *heading) {
    if (row->kind == SHEET_HEADING) {
        *heading = id_hash(0, row->value, strlen(row->value));
    }
    return id_hash(*heading, row->label, strlen(row->label));
}

void sheet_mark_changes(struct sheet *sheet, const struct sheet *previous) {
    struct id_map values = {0};
    uint64_t heading = 0;
    ARRAY_FOR_EACH (row, &previous->rows) {
        uint64_t key = key_of(row, &heading);
        sheet->has_failed |=
            row->kind == SHEET_FIELD && !id_map_put(&values, key, (void *)row->value);
    }
    heading = 0;
    ARRAY_FOR_EACH (row, &sheet->rows) {
        const char *was = id_map_get(&values, key_of(row, &heading));
        if (row->kind == SHEET_FIELD && (!was || strcmp(was, row->value) != 0)) {
            row->is_changed = true;
            row->was = was ? keep(sheet, was) : NULL;
            sheet->change_count++;
        }
    }
    id_map_finish(&values, NULL);
}

void sheet_finish(struct sheet *sheet) {
    ARRAY_FINISH(&sheet->rows);
    arena_finish(&sheet->arena);
    *sheet = (struct sheet){0};
}
