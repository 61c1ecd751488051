#include "hud/sheet.h"

#include "hud/widgets.h"

/* Parts overlap, so that what is cut at the end of one is whole in the next. */
static int step_of(const struct ui *ui) {
    return MAX_OF(ui->sheet->window.height - 2 * ui->padding - ui->line, ui->line);
}

struct sheet_mark sheet_begin(struct ui *ui) {
    ui->sheet->window = ui->free;
    ui->sheet->length = 0;
    ui->sheet->part_count = 0;
    return (struct sheet_mark){ui->list->vertices.count, ui->list->images.count,
                               ui->hotspots->count};
}

struct rect sheet_place(struct ui *ui, struct rect *panel) {
    struct sheet *sheet = ui->sheet;
    if (sheet->part_count > 0) {
        return *panel;
    }
    sheet->length = MAX_OF(sheet->length, panel->y + panel->height - sheet->window.y);
    panel->y -= sheet->part * step_of(ui);
    struct rect shown = rect_intersection(*panel, sheet->window);
    return shown.height >= 2 * ui->padding + ui->line * 2 / 3 ? shown : (struct rect){0};
}

bool sheet_end(struct ui *ui, struct sheet_mark start) {
    struct sheet *sheet = ui->sheet;
    int wanted = sheet->part;
    ui->list->clip = (struct rect){0};
    if (sheet->part_count == 0) {
        int excess = MAX_OF(sheet->length - sheet->window.height, 0);
        ui_choose_part(ui, 1 + (excess + step_of(ui) - 1) / step_of(ui));
    }
    if (sheet->part == wanted) {
        sheet->window = (struct rect){0};
        return true;
    }
    /* The page has shrunk, and no longer has that part. */
    ui->list->vertices.count = start.vertices;
    ui->list->images.count = start.images;
    ui->hotspots->count = start.hotspots;
    sheet->part_count = 0;
    return false;
}

int ui_choose_part(struct ui *ui, int count) {
    ui->sheet->part_count = MAX_OF(count, 1);
    ui->sheet->part = MIN_OF(ui->sheet->part, ui->sheet->part_count - 1);
    return ui->sheet->part;
}
