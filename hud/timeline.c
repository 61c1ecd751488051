/* A profile across all its draws, in their order: time, unit shares and shaded pixels. */
#include "hud/panels.h"

#include <assert.h>

enum {
    LABEL_COLUMNS = 22,
    TALL_FROM_LINES = 32,
};

enum strip {
    STRIP_TIME,
    STRIP_SHARES,
    STRIP_PIXELS,
    STRIP_COUNT,
};

/* Where draws share a column of pixels, it shows the highest, so that none is averaged away. */
struct peak {
    const struct profile_cost *costliest;
    double pixels;
};

static struct peak find_peak(const struct profile *profile, size_t first, size_t end) {
    struct peak peak = {&profile->draws[first].cost, UNKNOWN};
    for (size_t i = first; i < end; i++) {
        const struct profile_cost *cost = &profile->draws[i].cost;
        peak.costliest = cost->ms > peak.costliest->ms ? cost : peak.costliest;
        peak.pixels =
            !number_known(peak.pixels) || cost->pixels > peak.pixels ? cost->pixels : peak.pixels;
    }
    return peak;
}

static void put_column(struct ui *ui, struct rect area, double share, color text_color) {
    if (share > 0) {
        int height = number_ceil(area.height * share);
        draw_list_rect(ui->list,
                       (struct rect){area.x, area.y + area.height - height, area.width, height},
                       text_color);
    }
}

static void put_shares(struct ui *ui, struct rect area, const struct profile_cost *cost) {
    double whole_ms = MAX_OF(units_sum(cost->units), cost->ms);
    double below_ms = 0;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        if (cost->units[unit] > 0) {
            int from = number_round(area.height * below_ms / whole_ms);
            below_ms += cost->units[unit];
            int to = number_round(area.height * below_ms / whole_ms);
            draw_list_rect(ui->list,
                           (struct rect){area.x, area.y + area.height - to, area.width, to - from},
                           color_faded(panel_unit_color(unit), 0xb0));
        }
    }
}

static void put_draws(struct ui *ui, const struct rect *strips, struct peak highest) {
    const struct profile *profile = ui->model->profile;
    size_t width = (size_t)strips[0].width;
    size_t slots = MIN_OF(profile->draw_count, width);
    int spacing = width / slots >= 4;
    for (size_t slot = 0; slot < slots; slot++) {
        struct peak peak = find_peak(profile, slot * profile->draw_count / slots,
                                     (slot + 1) * profile->draw_count / slots);
        struct rect areas[STRIP_COUNT];
        for (enum strip strip = 0; strip < STRIP_COUNT; strip++) {
            areas[strip] = strips[strip];
            areas[strip].x += (int)(slot * width / slots);
            areas[strip].width = (int)((slot + 1) * width / slots - slot * width / slots) - spacing;
        }
        put_column(ui, areas[STRIP_TIME], peak.costliest->ms / highest.costliest->ms, COLOR_TEXT);
        put_shares(ui, areas[STRIP_SHARES], peak.costliest);
        put_column(ui, areas[STRIP_PIXELS], peak.pixels / highest.pixels, COLOR_DIM);
    }
}

static void mark_selected(struct ui *ui, struct rect all) {
    size_t count = ui->model->profile->draw_count;
    size_t cursor = profile_nearest_draw(ui->model->profile, ui->model->profile_cursor);
    int overhang = ui->padding / 2;
    int width = MAX_OF(all.width / (int)count, overhang);
    int centre = (int)((2 * cursor - 1) * (size_t)all.width / (2 * count));
    struct rect mark = {all.x + CLAMP(centre - width / 2, 0, all.width - width), all.y - overhang,
                        width, overhang};
    draw_list_rect(ui->list, (struct rect){mark.x, all.y, width, all.height},
                   color_faded(COLOR_AMBER, 0x38));
    draw_list_rect(ui->list, mark, COLOR_AMBER);
    mark.y = all.y + all.height;
    draw_list_rect(ui->list, mark, COLOR_AMBER);
}

static void put_label(struct box *box, const char *name, const char *prefix, const char *scale) {
    box_text(box, 0, COLOR_TEXT, "%s", name);
    box_text_right(box, LABEL_COLUMNS - 1, COLOR_DIM, "%s%s", prefix, scale);
}

void panel_timeline(struct ui *ui, panel_opener *open) {
    assert(ui->model->profile);
    const struct profile *profile = ui->model->profile;
    int columns = ui_columns_left(ui, SIDE_LEFT);
    int height = ui_lines_left(ui, SIDE_LEFT) >= TALL_FROM_LINES ? ui->line * 3 / 2 : ui->line;
    int pitch = height + ui->gap / 2;
    struct box box;
    if (!profile->draw_count || columns < 2 * LABEL_COLUMNS ||
        !open(ui, columns, 2 * pitch + height, &box)) {
        return;
    }
    struct peak highest = find_peak(profile, 0, profile->draw_count);
    const char *names[STRIP_COUNT] = {"time", "units", "pixels"};
    const struct figure scales[STRIP_COUNT] = {
        figure_ms(highest.costliest->ms), {"estimated"}, figure_count(highest.pixels)};
    struct rect strips[STRIP_COUNT];
    for (enum strip strip = 0; strip < STRIP_COUNT; strip++) {
        strips[strip] = box_cells(&box, LABEL_COLUMNS, columns - LABEL_COLUMNS);
        strips[strip].height = height;
        draw_list_rect(ui->list, strips[strip], COLOR_WELL);
        put_label(&box, names[strip], strip == STRIP_SHARES ? "" : "max ", scales[strip].text);
        box.y += pitch;
    }
    struct rect all = rect_union(strips[0], strips[STRIP_COUNT - 1]);
    if (ui->model->frozen) {
        ui_add_hotspot(ui,
                       (struct hotspot){all, HOTSPOT_DRAWS,
                                        .command = {COMMAND_DRAW, .movement = MOVE_TO, .number = 1},
                                        .draw_count = profile->draw_count});
    }
    put_draws(ui, strips, highest);
    if (ui->model->profile_cursor) {
        mark_selected(ui, all);
    }
}
