/* What an inspector lists, as rows of text that the HUD can show without any GL header. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/text.h"

enum inspector_row_kind {
    INSPECTOR_ROW_HEADING,
    INSPECTOR_ROW_FIELD, /* compared with the previous draw's */
    INSPECTOR_ROW_TEXT,
    INSPECTOR_ROW_SOURCE, /* a line of the app's, which belongs to the row above */
    INSPECTOR_ROW_ENTRY,  /* of a list, and it may lead to a draw */
};

struct inspector_row {
    enum inspector_row_kind kind;
    const char *label;
    const char *value;
    bool is_changed;
    const char *was; /* NULL for a field that the previous draw lacked */
    bool is_alarming;
    bool is_faint;
    const struct origin *origin; /* shown beneath it, by the names of the moment; NULL for none */
    bool is_one_line;   /* of an entry: only the function follows it, unless its draw is selected */
    size_t draw_number; /* 0 for none */
    uint32_t swatch;    /* 0xRRGGBBAA, or 0 for none */
};

/* It starts zeroed, and empty. */
struct inspector_rows {
    ARRAY(struct inspector_row) rows;
    size_t change_count;
    struct arena arena;
    bool has_failed; /* for want of memory */
    struct inspector_row spare;
};

/* Never NULL, and valid until the next one is added. Long values are cut. */
PRINTF_LIKE(4)
struct inspector_row *inspector_rows_add(struct inspector_rows *table, enum inspector_row_kind kind,
                                         const char *label, const char *format, ...);

/* A numbered row for each line. */
void inspector_rows_add_source(struct inspector_rows *table, const char *source);
void inspector_rows_mark_changes(struct inspector_rows *table,
                                 const struct inspector_rows *previous);
void inspector_rows_finish(struct inspector_rows *table);
