#include "hud/buttons.h"

#include <assert.h>

struct button *buttons_add(struct buttons *buttons, const char *label, struct command command) {
    assert(buttons->count < (int)COUNT_OF(buttons->items));
    struct button *button = &buttons->items[buttons->count++];
    *button = (struct button){.spot = {.kind = HOTSPOT_COMMAND, .command = command}};
    text_format(button->label, sizeof button->label, "%s", label);
    return button;
}

struct button *buttons_add_action(struct buttons *buttons, const char *label, const char *action) {
    struct button *button = buttons_add(buttons, label, (struct command){0});
    button->spot = (struct hotspot){.kind = HOTSPOT_KEY, .binding = binding_named(action)};
    return button;
}

static int least_width(const struct ui *ui, const struct button *button) {
    return MAX_OF(((int)text_count_characters(button->label) + 1) * ui->column, ui->finger);
}

int buttons_least_width(const struct ui *ui, const struct buttons *buttons) {
    int width = 0;
    for (int i = 0; i < buttons->count; i++) {
        width = MAX_OF(width, least_width(ui, &buttons->items[i]) + ui->column);
    }
    return width;
}

int buttons_ample_width(const struct ui *ui, const struct buttons *buttons) {
    int width = 0;
    for (int i = 0; i < buttons->count; i++) {
        width += least_width(ui, &buttons->items[i]) + ui->finger;
    }
    return width;
}

/* Returns the end of the row that begins at `first`, and takes its buttons out of `spare`. */
static int fill_row(const struct ui *ui, const struct buttons *buttons, int first, int *spare) {
    int end = first;
    do {
        *spare -= least_width(ui, &buttons->items[end++]);
    } while (end < buttons->count && least_width(ui, &buttons->items[end]) <= *spare);
    return end;
}

int buttons_height(const struct ui *ui, const struct buttons *buttons, int width) {
    int height = 0;
    for (int first = 0; first < buttons->count; height += ui->finger) {
        first = fill_row(ui, buttons, first, &(int){width});
    }
    return height;
}

/* The hotspots touch, so that no tap falls between two, and the faces are a little smaller. */
static struct rect face_of(const struct ui *ui, struct rect area) {
    int inset = MAX_OF(ui->gap / 4, 1);
    return (struct rect){area.x + inset, area.y + inset, area.width - 2 * inset,
                         area.height - 2 * inset};
}

static void put_centred(struct ui *ui, struct rect area, int y, color text_color,
                        const char *text) {
    int columns = MIN_OF((int)text_count_characters(text), (area.width - ui->gap) / ui->column);
    draw_list_text(ui->list, FONT_NORMAL, area.x + (area.width - columns * ui->column) / 2, y,
                   text_color, text, columns);
}

void ui_button(struct ui *ui, struct rect area, const struct button *button) {
    struct rect face = face_of(ui, area);
    struct hotspot spot = button->spot;
    spot.area = area;
    draw_list_rounded_rect(ui->list, face, ui->gap,
                           button->is_lit ? color_faded(COLOR_BLUE, 0x60) : COLOR_BUTTON);
    ui_add_hotspot(ui, spot);
    int y = area.y + (area.height - (button->state ? 2 : 1) * ui->line + 1) / 2;
    put_centred(ui, area, y, COLOR_TEXT, button->label);
    if (button->state) {
        put_centred(ui, area, y + ui->line - 1, button->is_lit ? COLOR_GREEN : COLOR_DIM,
                    button->state);
    }
    if (button->mark) {
        int size = ui->gap + 1;
        struct rect dot = {face.x + face.width - size - ui->gap, face.y + ui->gap, size, size};
        draw_list_rounded_rect(ui->list, dot, size / 2, button->mark);
    }
}

static void put_rows(struct ui *ui, struct rect area, const struct buttons *buttons) {
    /* Rows that are filled no further than they must be come out about equally long. */
    int height = buttons_height(ui, buttons, area.width);
    int filled = area.width;
    while (filled > ui->finger && buttons_height(ui, buttons, filled - ui->column) == height) {
        filled -= ui->column;
    }
    for (int i = 0; i < buttons->count; area.y += ui->finger) {
        int spare = filled;
        int end = fill_row(ui, buttons, i, &spare);
        spare += area.width - filled;
        for (int x = area.x; i < end; i++) {
            int share = spare / (end - i);
            struct rect cell = {x, area.y, least_width(ui, &buttons->items[i]) + share, ui->finger};
            ui_button(ui, cell, &buttons->items[i]);
            x += cell.width;
            spare -= share;
        }
    }
}

void box_buttons(struct box *box, const struct buttons *buttons) {
    put_rows(box->ui, (struct rect){box->area.x, box->y, box->area.width}, buttons);
    box->y += buttons_height(box->ui, buttons, box->area.width);
}

void ui_buttons(struct ui *ui, struct rect area, const struct buttons *buttons) {
    if (rect_is_empty(area)) {
        return;
    }
    area.height = buttons_height(ui, buttons, area.width);
    draw_list_add_region(ui->list, area);
    draw_list_rounded_rect(ui->list, area, ui->gap, color_faded(COLOR_PANEL, 0xff));
    put_rows(ui, area, buttons);
}
