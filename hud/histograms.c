/* The histograms of frame times and of batch sizes. */
#include "hud/panels.h"
#include "hud/plot.h"

static void put_time_bins(const struct box *box, struct rect area, const struct spread *spread) {
    struct ui *ui = box->ui;
    unsigned max = 1;
    for (size_t bin = 0; bin < LOWS_BINS; bin++) {
        max = MAX_OF(max, spread->bins[bin]);
    }
    draw_list_rect(ui->list, area, COLOR_WELL);
    for (int bin = 0; bin < LOWS_BINS; bin++) {
        int left = area.width * bin / LOWS_BINS;
        int right = area.width * (bin + 1) / LOWS_BINS;
        /* Rounded up, so that a single slow frame shows. */
        int height = number_ceil((double)spread->bins[bin] / max * area.height);
        height = height ? MAX_OF(height, ui->line / 7) : 0;
        struct rect bar = {area.x + left, area.y + area.height - height, right - left - 1, height};
        draw_list_rect(ui->list, bar, bin == LOWS_BINS - 1 ? COLOR_AMBER : COLOR_GREEN);
    }
}

void panel_histogram(struct ui *ui) {
    const int bar_lines = 2;
    const struct spread *spread = &ui->model->history->spread;
    struct room room =
        ui_find_room(ui, SIDE_LEFT, PLOT_PANEL_COLUMNS, PLOT_MIN_COLUMNS, bar_lines + 2);
    struct box box;
    if (!ui_panel_in(ui, room, (bar_lines + 2) * ui->line + ui->gap / 2, &box)) {
        return;
    }
    char note[48];
    text_format(note, sizeof note, "of %s", figure_count((double)spread->frames).text);
    box_note(&box, box_text(&box, 0, COLOR_GREEN, "frames by ms"), note);
    box.y += ui->line + ui->gap / 2;
    put_time_bins(&box, (struct rect){box.area.x, box.y, box.area.width, bar_lines * ui->line},
                  spread);
    box.y += bar_lines * ui->line;
    if (spread->frames > 0) {
        char middle[24];
        text_format(middle, sizeof middle, "%g", spread->top_ms / 2);
        box_text(&box, 0, COLOR_DIM, "0");
        box_text(&box, (box_columns(&box) - (int)text_count_characters(middle)) / 2, COLOR_DIM,
                 "%s", middle);
        box_text_right(&box, box_columns(&box), COLOR_DIM, "%g+", spread->top_ms);
    }
}

static void put_bin(struct box *box, const char *label, uint64_t draws, uint64_t max_draws) {
    const int label_columns = 8;
    const int count_columns = 7;
    struct rect bar =
        box_bar(box, label_columns + 1, box_columns(box) - label_columns - count_columns - 1);
    draw_list_rect(box->ui->list, bar, COLOR_WELL);
    ui_fill_bar(box->ui, bar, (double)draws / (double)MAX_OF(max_draws, 1U), COLOR_VIOLET);
    box_text_right(box, label_columns, COLOR_DIM, "%s", label);
    box_text_right(box, box_columns(box), draws ? COLOR_TEXT : COLOR_DIM, "%s",
                   figure_count((double)draws).text);
    box_next_line(box);
}

void panel_batches(struct ui *ui) {
    const uint64_t *counts = ui->model->history->tally.counts;
    uint64_t unsized = counts[TALLY_UNSIZED_DRAWS];
    struct box box;
    int lines = 1 + BATCH_BINS + (unsized > 0);
    struct room room =
        ui_find_room(ui, SIDE_RIGHT, PLOT_PANEL_COLUMNS, PLOT_MIN_COLUMNS, lines - 1);
    if (!ui_panel_in(ui, room, lines * ui->line + ui->gap, &box)) {
        return;
    }
    box_note(&box, box_text(&box, 0, COLOR_VIOLET, "batch sizes"), "draws by triangles");
    box.y += ui->line + ui->gap;
    uint64_t max = unsized;
    for (int bin = 0; bin < BATCH_BINS; bin++) {
        max = MAX_OF(max, counts[TALLY_BATCHES + bin]);
    }
    for (int bin = 0; bin < BATCH_BINS; bin++) {
        int from = bin * BATCH_BIN_TRIANGLES;
        char label[24];
        if (bin == 0) {
            text_format(label, sizeof label, "<%d", BATCH_BIN_TRIANGLES);
        } else if (bin == BATCH_BINS - 1) {
            text_format(label, sizeof label, "%d+", from);
        } else {
            text_format(label, sizeof label, "%d-%d", from, from + BATCH_BIN_TRIANGLES - 1);
        }
        put_bin(&box, label, counts[TALLY_BATCHES + bin], max);
    }
    if (unsized) {
        put_bin(&box, "unknown", unsized, max);
    }
}
