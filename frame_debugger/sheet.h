/* What an inspector lists, as rows of text that the HUD can show without any GL header. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/text.h"

enum sheet_row_kind {
    SHEET_HEADING,
    SHEET_FIELD, /* compared with the previous draw's */
    SHEET_TEXT,
    SHEET_ENTRY, /* of a list, and it may lead to a draw */
};

struct sheet_row {
    enum sheet_row_kind kind;
    const char *label;
    const char *value;
    bool is_changed;
    const char *was; /* NULL for a field that the previous draw lacked */
    bool is_alarming;
    size_t draw_number; /* 0 for none */
    uint32_t swatch;    /* 0xRRGGBBAA, or 0 for none */
};

/* A zeroed sheet is empty. */
struct sheet {
    ARRAY(struct sheet_row) rows;
    size_t change_count;
    struct arena arena;
    bool has_failed; /* for want of memory */
    struct sheet_row spare;
};

/* Never NULL, and valid until the next one is added. Long values are cut. */
PRINTF_LIKE(4)
struct sheet_row *sheet_add(struct sheet *sheet, enum sheet_row_kind kind, const char *label,
                            const char *format, ...);

/* A numbered row for each line. */
void sheet_add_source(struct sheet *sheet, const char *source);
void sheet_mark_changes(struct sheet *sheet, const struct sheet *previous);
void sheet_finish(struct sheet *sheet);
