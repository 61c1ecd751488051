/* A page that is longer than its room is laid out whole, and shown a part at a time. */
#pragma once

#include "render/draw_list.h"

struct ui;

struct sheet {
    int part; /* from 0 */
    int part_count;
    struct rect window; /* of no height unless a page is being drawn */
    int length;         /* of the page so far */
    bool has_viewer;
};

struct sheet_mark {
    size_t vertices;
    size_t images;
    size_t hotspots;
};

/* Around a page, whose room is the free area. If the end is false, draw it again. */
struct sheet_mark sheet_begin(struct ui *ui);
bool sheet_end(struct ui *ui, struct sheet_mark start);

/* Moves a panel to where this part has it, and returns what shows of it. */
struct rect sheet_place(struct ui *ui, struct rect *panel);

/* For a panel that divides itself into parts. Returns the one to show. */
int ui_choose_part(struct ui *ui, int count);
