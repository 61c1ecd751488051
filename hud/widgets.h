/* The HUD's colours, and the pieces that its panels are made of. */
#pragma once

#include "hud/figures.h"
#include "hud/hud.h"
#include "hud/sheet.h"

#define COLOR_PANEL 0x0e1219eeU
#define COLOR_WELL 0xffffff0fU
#define COLOR_BUTTON 0xffffff1cU
#define COLOR_RULE 0xffffff26U
#define COLOR_TEXT 0xe8ecf4ffU
#define COLOR_DIM 0x9aa5b8ffU

/* These five stay apart under each kind of colour blindness; a test checks it. */
#define COLOR_BLUE 0x46a8ffffU
#define COLOR_GREEN 0x7af5c4ffU
#define COLOR_AMBER 0xffbe32ffU
#define COLOR_RED 0xfa6a5affU
#define COLOR_VIOLET 0xd4a0dcffU

static inline color color_faded(color opaque, uint8_t alpha) {
    return (opaque & ~0xffU) | alpha;
}

enum side {
    SIDE_LEFT,
    SIDE_RIGHT,
};

/* Panels take their space from the free area, so they never overlap. */
struct ui {
    struct draw_list *list;
    hotspot_list *hotspots;
    const struct hud_model *model;
    int column; /* a character's width */
    int line;
    int padding;
    int gap;
    int finger; /* the side of a button for one */
    int row;    /* the height of a line that can be clicked */
    bool is_small;
    bool is_touched;
    struct sheet *sheet;
    struct rect free;
    struct rect stacks[2]; /* what the panels down each side have taken of it */
    enum corner corner;    /* the layout is made for the top left, and then mirrored */
    int left_out;          /* panels, for lack of room */
    struct rect beside_hints;
};

/* The inside of a panel, filled from the top down. */
struct box {
    struct ui *ui;
    struct rect area;
    int y;
};

struct ui ui_begin(struct draw_list *list, hotspot_list *hotspots, const struct hud_model *model,
                   struct sheet *sheet);

/* So low that a header has one line, and a list needs all the others. */
bool ui_is_tiny(const struct ui *ui);

/* Also highlights it while the pointer is over it. */
void ui_add_hotspot(struct ui *ui, struct hotspot spot);

/* A hotspot for the command that moves to `number`. */
void ui_add_button(struct ui *ui, struct rect area, enum command_id id, uint64_t number);

/* Splits off the left of the free area, for panels `columns` wide. Call it before side panels. */
struct ui ui_take_column(struct ui *ui, int columns);

/* In the padding to the right of a list, unless all of it shows. */
void ui_scroll_bar(struct ui *ui, struct rect beside, size_t first, size_t shown, size_t count);

/* The most that a panel on that side could hold, in characters, lines and pixels. */
int ui_columns_left(const struct ui *ui, enum side side);
int ui_lines_left(const struct ui *ui, enum side side);
int ui_height_left(const struct ui *ui, enum side side);

/* Each makes a panel, narrower if it must be. False if there is no room. Bars come first. */
typedef bool panel_opener(struct ui *ui, int columns, int height, struct box *box);
bool ui_top_bar(struct ui *ui, int columns, int height, struct box *box);
bool ui_bottom_bar(struct ui *ui, int columns, int height, struct box *box);
bool ui_side_panel(struct ui *ui, enum side side, int columns, int height, struct box *box);
bool ui_centered_panel(struct ui *ui, int columns, int height, struct box *box);

/* As a bottom bar, but bare and in pixels. Empty if there is no room. */
struct rect ui_take_bottom(struct ui *ui, int width, int height);

/* After the first bottom bar, which has that size: sets `beside_hints`. */
void ui_note_hints(struct ui *ui, int width, int height);

struct room {
    enum side side;
    int columns; /* 0 for no room */
    int lines;
};

/* On the preferred side if it has the lines and all the columns, and else wherever is widest. */
struct room ui_find_room(const struct ui *ui, enum side preferred, int columns, int min_columns,
                         int min_lines);
bool ui_panel_in(struct ui *ui, struct room room, int height, struct box *box);

/* What the panels have left uncovered. */
struct rect ui_open_area(const struct ui *ui);

int box_columns(const struct box *box);

/* As on an upright 272x480 screen. */
bool box_is_narrow(const struct box *box);

/* On the current line, cut to the box. Each returns the column after the text. */
PRINTF_LIKE(4) int box_text(struct box *box, int column, color text_color, const char *format, ...);
int box_text_within(struct box *box, int column, int max_columns, color text_color,
                    const char *text);
int box_key_cap(struct box *box, int column, const char *cap);

/* Ends at `end_column`, and returns the column where it starts. */
PRINTF_LIKE(4)
int box_text_right(struct box *box, int end_column, color text_color, const char *format, ...);

/* Dim, at the end of the line, unless it would touch the text that ends at `after_column`. */
void box_note(struct box *box, int after_column, const char *text);

/* A value at the end of those columns, and as much of its label as fits at their start. */
void box_pair(struct box *box, int column, int columns, color text_color, const char *label,
              const char *value);

/* Columns of the current line, as pixels. */
struct rect box_cells(const struct box *box, int column, int columns);

void box_next_line(struct box *box);

/* The current line as a row that can be clicked. The line moves to its middle. */
struct rect box_begin_row(struct box *box);
void box_end_row(struct box *box, struct rect row);

/* A word that a mouse can click. Returns the column after it. */
int box_choice(struct box *box, int column, const char *text, bool is_chosen,
               struct command command);

/* The area of a bar on the current line, and filling it from the left. UNKNOWN fills none. */
struct rect box_bar(const struct box *box, int column, int columns);
void ui_fill_bar(struct ui *ui, struct rect bar, double share, color text_color);

/* A dim label with its value underneath. Returns the column after the cell. */
int box_cell(struct box *box, int column, int columns, const char *label, color text_color,
             const char *value);

enum {
    UI_LINE_SIZE = 512
};

/* Copies as much as fits on a line, and returns the rest. */
const char *ui_break_line(const char *text, int columns, char line[UI_LINE_SIZE]);

/* Text wrapped at spaces: its lines, in a panel's box, and as a panel. */
int ui_count_lines(const char *text, int columns);
void box_paragraph(struct box *box, color text_color, const char *text);
typedef void paragraph_writer(struct ui *ui, color text_color, const char *text);
void ui_paragraph(struct ui *ui, color text_color, const char *text);
void ui_side_paragraph(struct ui *ui, color text_color, const char *text);
