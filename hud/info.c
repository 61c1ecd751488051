/* The panels of running figures. */
#include "hud/panels.h"
#include "hud/plot.h"

static struct figure figure_triangles(const struct history *history) {
    const uint64_t *counts = history->tally.counts;
    if (!counts[TALLY_UNSIZED_DRAWS] || !counts[TALLY_TRIANGLES]) {
        return figure_count(history_sample(history, 0)->values[COUNTER_TRIANGLES]);
    }
    struct figure figure;
    text_format(figure.text, sizeof figure.text, "≥%s",
                figure_count((double)counts[TALLY_TRIANGLES]).text);
    return figure;
}

static struct figure figure_draws(const struct sample *sample) {
    return figure_count(sample->values[COUNTER_DRAWS]);
}

/* An app that draws only now and then has none. */
static bool has_rate(const struct history *history) {
    return number_known(history_frame_ms(history)) || !history_is_idling(history);
}

static struct figure figure_rate(const struct history *history) {
    return has_rate(history) ? figure_fps(history_frame_ms(history)) : (struct figure){"idle"};
}

/* Returns the column after it. */
static int put_large_fps(struct box *box, const struct history *history) {
    const int digits = 5;
    struct draw_list *list = box->ui->list;
    const struct font_metrics *large = &list->atlas->metrics[FONT_LARGE];
    struct figure fps = figure_rate(history);
    int top = box->y + (2 * box->ui->line - large->line_height) / 2;
    int end = draw_list_text(list, FONT_LARGE, box->area.x, top, COLOR_GREEN, fps.text, digits + 1);
    int lowered = large->ascent - list->atlas->metrics[FONT_NORMAL].ascent;
    draw_list_text(list, FONT_NORMAL, end + box->ui->column / 2, top + lowered, COLOR_DIM,
                   has_rate(history) ? "fps" : "", 3);
    return 2 * digits + 4;
}

static struct figure figure_low(double frame_ms) {
    struct figure figure = figure_fps(frame_ms);
    text_format_more(figure.text, sizeof figure.text, "%s", number_known(frame_ms) ? " fps" : "");
    return figure;
}

static struct figure figure_time(const struct history *history) {
    return figure_ms(history_is_idling(history) ? history_mean(history, COUNTER_BUSY_MS)
                                                : history_frame_ms(history));
}

struct cells {
    struct cell {
        const char *label; /* NULL for none */
        int columns;
        struct figure figure;
    } items[7];
};

static struct cells list_cells(const struct hud_model *model) {
    const struct sample *sample = history_sample(model->history, 0);
    bool is_idling = history_is_idling(model->history);
    struct cells cells = {{
        {is_idling ? "busy time" : "frame time", 10, figure_time(model->history)},
        {is_idling ? "idle" : NULL, 4, figure_percent(history_idle_share(model->history))},
        {"draws", 6, figure_draws(sample)},
        {"triangles", 9, figure_triangles(model->history)},
        {"1% low", 8, figure_low(model->history->spread.low_ms)},
        {"0.1% low", 8, figure_low(model->history->spread.lowest_ms)},
        {"elapsed", 7, figure_elapsed(model->elapsed_s)},
    }};
    for (struct cell *cell = cells.items; cell < cells.items + COUNT_OF(cells.items); cell++) {
        cell->columns = MAX_OF(cell->columns, (int)text_count_characters(cell->figure.text));
    }
    return cells;
}

/* The fps, and as many cells as end by column `end`. Returns the column after them. */
static int put_cells(struct box *box, const struct cells *cells, int end) {
    int column = put_large_fps(box, box->ui->model->history);
    for (size_t i = 0; i < COUNT_OF(cells->items) && column + cells->items[i].columns <= end; i++) {
        const struct cell *cell = &cells->items[i];
        if (cell->label) {
            column =
                box_cell(box, column, cell->columns, cell->label, COLOR_TEXT, cell->figure.text);
        }
    }
    return column;
}

void panel_info(struct ui *ui) {
    const int fps_columns = 14;
    const int min_name_columns = 8;
    const struct hud_model *model = ui->model;
    struct cells cells = list_cells(model);
    size_t name_columns =
        MAX_OF(text_count_characters(model->renderer), text_count_characters(model->api));
    int columns = fps_columns + (int)MIN_OF(name_columns, 48U);
    for (size_t i = 0; i < COUNT_OF(cells.items); i++) {
        columns += cells.items[i].label ? cells.items[i].columns + 2 : 0;
    }
    struct box box;
    if (!ui_top_bar(ui, columns, 2 * ui->line, &box)) {
        return;
    }
    int column = put_cells(&box, &cells, box_columns(&box));
    if (column + min_name_columns <= box_columns(&box)) {
        box_cell(&box, column, box_columns(&box) - column, model->api, COLOR_TEXT, model->renderer);
    }
}

static struct figure describe_share(const struct likely_limit *limit) {
    struct figure share = {""};
    if (limit->text[0] && number_known(limit->share)) {
        text_format(share.text, sizeof share.text, "≈%s of the frame",
                    figure_percent(limit->share).text);
    }
    return share;
}

void panel_likely_limit(struct ui *ui) {
    static const char label[] = "likely limit";
    const struct likely_limit *limit = &ui->model->limit;
    const char *text = limit->text[0] ? limit->text : "n/a";
    struct figure share = describe_share(limit);
    int columns =
        (int)(sizeof label + 3 + text_count_characters(text) + text_count_characters(share.text));
    struct box box;
    /* Wide enough for most verdicts, so that the panel seldom changes size. */
    if (ui_top_bar(ui, MAX_OF(columns, 64), ui->line, &box)) {
        int column = box_text(&box, 0, COLOR_DIM, "%s", label);
        box_note(&box, box_text(&box, column + 2, COLOR_AMBER, "%s", text), share.text);
    }
}

/* Each figure has columns of its own, so that the verdict holds still. Returns the next one. */
static int put_figures_in_line(struct box *box, const struct history *history) {
    struct figure fps = figure_rate(history);
    box_text(box, box_text(box, 0, COLOR_GREEN, "%s", fps.text) + 1, COLOR_DIM,
             has_rate(history) ? "fps" : "");
    int column = history_is_idling(history) ? box_text(box, 11, COLOR_DIM, "busy ") : 11;
    int end = box_text(box, column, COLOR_TEXT, "%s", figure_time(history).text);
    return MAX_OF(end, column + 8) + 2;
}

void panel_header(struct ui *ui) {
    const int min_columns = 54; /* for the labels */
    const struct hud_model *model = ui->model;
    bool has_figures = view_shows(model->view, PANEL_INFO);
    bool has_verdict =
        view_shows(model->view, PANEL_VERDICT) && model->view->mode == MODE_DASHBOARD;
    int columns = ui_columns_left(ui, SIDE_LEFT);
    int verdict_columns = MAX_OF(columns * 2 / 5, 28);
    bool has_labels = !ui_is_tiny(ui) && columns >= min_columns;
    struct box box;
    if ((!has_figures && !has_verdict) ||
        !ui_top_bar(ui, columns, (1 + has_labels) * ui->line, &box)) {
        return;
    }
    int column = 0;
    if (has_figures && has_labels) {
        struct cells cells = list_cells(model);
        column = put_cells(&box, &cells, columns - (has_verdict ? verdict_columns : 0));
    } else if (has_figures) {
        column = put_figures_in_line(&box, model->history);
    }
    if (!has_verdict) {
        return;
    }
    if (has_labels) {
        box_note(&box, box_text(&box, column, COLOR_DIM, "likely limit"),
                 describe_share(&model->limit).text);
        box_next_line(&box);
    } else if (column + 10 <= columns) {
        column = box_text(&box, column, COLOR_DIM, "limit ");
    } else {
        return;
    }
    box_text(&box, column, COLOR_AMBER, "%s", model->limit.text[0] ? model->limit.text : "n/a");
}

/* All of the info panel and of the verdict, of which the header has only a part. */
void panel_figures(struct ui *ui) {
    const struct hud_model *model = ui->model;
    int columns = MIN_OF(ui_columns_left(ui, SIDE_LEFT), PLOT_PANEL_COLUMNS);
    struct cells cells = list_cells(model);
    char limit[sizeof model->limit.text + 64];
    struct figure share = describe_share(&model->limit);
    text_format(limit, sizeof limit, "likely limit: %s%s%s",
                model->limit.text[0] ? model->limit.text : "n/a", share.text[0] ? ", " : "",
                share.text);
    bool has_figures = view_shows(model->view, PANEL_INFO);
    const char *texts[] = {has_figures ? model->api : "", has_figures ? model->renderer : "",
                           view_shows(model->view, PANEL_VERDICT) ? limit : ""};
    const color colors[] = {COLOR_DIM, COLOR_DIM, COLOR_AMBER};
    const int across = 3;
    const int first = cells.items[1].label ? 1 : 2;
    int lines = has_figures ? 4 : 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        lines += ui_count_lines(texts[i], columns);
    }
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, columns, lines * ui->line + (has_figures ? 2 * ui->gap : 0),
                       &box)) {
        return;
    }
    for (int i = 0; has_figures && first + i < (int)COUNT_OF(cells.items); i++) {
        const struct cell *cell = &cells.items[first + i];
        box_cell(&box, i % across * (columns + 2) / across, cell->columns, cell->label, COLOR_TEXT,
                 cell->figure.text);
        bool ends_row = i % across == across - 1 || first + i + 1 == COUNT_OF(cells.items);
        box.y += ends_row ? 2 * ui->line + ui->gap : 0;
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        box_paragraph(&box, colors[i], texts[i]);
    }
}

/* The busy times, with no axis: it shows a hitch, and nothing more. */
static void put_sparkline(const struct box *box, int columns) {
    struct plot plot = plot_begin(box);
    struct series series;
    plot.area = box_cells(box, 0, columns);
    plot.area.y += box->ui->line / 6;
    plot.area.height -= box->ui->line / 6;
    graph_read_series(&series, box->ui->model->history, COUNTER_BUSY_MS,
                      (size_t)(plot.area.width / plot.step));
    plot_set_top(&plot, series_highest(&series), 0.01);
    plot_draw_series(&plot, &series, COLOR_GREEN, true);
}

void panel_compact(struct ui *ui) {
    const struct history *history = ui->model->history;
    struct box box;
    if (!ui_panel_in(ui, ui_find_room(ui, SIDE_LEFT, 28, 28, 2), 3 * ui->line, &box)) {
        return;
    }
    bool is_idling = history_is_idling(history);
    int column = put_large_fps(&box, history);
    box_text_right(&box, box_columns(&box), COLOR_TEXT, "%s%s", is_idling ? "busy " : "",
                   figure_time(history).text);
    box_next_line(&box);
    double draws = history_sample(history, 0)->values[COUNTER_DRAWS];
    box_text_right(&box, box_columns(&box), COLOR_DIM, "%s draw%s", figure_brief(draws).text,
                   draws == 1 ? "" : "s");
    box_next_line(&box);
    put_sparkline(&box, column - 1);
    struct figure last = is_idling ? figure_percent(history_idle_share(history))
                                   : figure_fps(history->spread.low_ms);
    box_text_right(&box, box_columns(&box), COLOR_DIM, "%s %s", is_idling ? "idle" : "1% low",
                   last.text);
}
