/* The running app's estimated unit loads, with the loads that the system measures. */
#include "hud/panels.h"
#include "hud/plot.h"

enum {
    LEGEND_LINES = UNIT_COUNT / 2
};

static void read_series(const struct hud_model *model, size_t unit, bool is_partial, size_t max,
                        struct series *series) {
    size_t age = 0;
    for (const struct unit_load_point *point;
         age < max && (point = unit_loads_point(model->unit_loads, age)); age++) {
        double value = point->ms[unit] * (model->shows_percent ? 100 / point->frame_ms : 1);
        series->values[age] = point->is_partial == is_partial ? value : UNKNOWN;
    }
    series->count = age;
}

/* Partial figures are drawn faint, or their rise would pass for a rising load. */
static void put_plot(const struct box *box) {
    const struct hud_model *model = box->ui->model;
    struct plot plot = plot_begin(box);
    struct series series[2 * UNIT_COUNT];
    struct series highest = {.count = COUNT_OF(series)};
    for (size_t i = 0; i < COUNT_OF(series); i++) {
        read_series(model, i % UNIT_COUNT, i >= UNIT_COUNT, plot.capacity, &series[i]);
        highest.values[i] = series_highest(&series[i]);
    }
    plot_draw_axes(&plot, series_highest(&highest), model->shows_percent ? 10 : 0.01);
    for (size_t i = 0; i < COUNT_OF(series); i++) {
        color text_color = panel_unit_color(i % UNIT_COUNT);
        plot_draw_series(&plot, &series[i],
                         i >= UNIT_COUNT ? color_faded(text_color, 0x60) : text_color, false);
    }
}

static void put_legend(struct box *box, const double *ms, const char *prefix) {
    const struct hud_model *model = box->ui->model;
    int half = box_columns(box) / 2;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        bool is_second = unit % 2;
        struct figure figure = model->shows_percent
                                   ? figure_percent(ms[unit] / history_frame_ms(model->history))
                                   : figure_ms(ms[unit]);
        box_text(box, is_second ? half + 1 : 0, panel_unit_color(unit), "%s", unit_names[unit]);
        box_text_right(box, is_second ? box_columns(box) : half - 1, COLOR_TEXT, "%s%s", prefix,
                       figure.text);
        if (is_second) {
            box_next_line(box);
        }
    }
}

static void put_device_loads(struct box *box, const struct device_loads *loads, size_t count) {
    const int name_columns = 22;
    const int figure_columns = 5;
    for (size_t i = 0; i < count; i++) {
        const struct device_load *load = &loads->items[i];
        int column = box_text_within(box, 0, name_columns - 7, COLOR_TEXT, load->name);
        box_text(box, column + 1, COLOR_DIM, "%s", load_source_name(load->source));
        struct rect bar =
            box_bar(box, name_columns + 1, box_columns(box) - name_columns - 1 - figure_columns);
        draw_list_rect(box->ui->list, bar, COLOR_WELL);
        ui_fill_bar(box->ui, bar, load->percent / 100, COLOR_AMBER);
        box_text_right(box, box_columns(box), COLOR_TEXT, "%s",
                       figure_percent(load->percent / 100).text);
        box_next_line(box);
    }
}

static void panel_device_loads(struct ui *ui, const struct device_loads *loads) {
    const char *advice = loads->advice ? loads->advice : "";
    int columns = plot_panel_columns(ui);
    int fixed_lines = 1 + ui_count_lines(advice, columns);
    struct room room = ui_find_room(ui, SIDE_LEFT, columns, columns,
                                    fixed_lines + MIN_OF((int)loads->count, 3) - 1);
    int count = CLAMP(room.lines - fixed_lines, 0, (int)loads->count);
    struct box box;
    if (!ui_panel_in(ui, room, (fixed_lines + count) * ui->line, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_AMBER, "GPU load");
    box_text_right(&box, box_columns(&box), COLOR_DIM, "measured");
    box_next_line(&box);
    put_device_loads(&box, loads, (size_t)count);
    box_paragraph(&box, COLOR_DIM, advice);
}

static void panel_estimates(struct ui *ui, const struct unit_loads *loads) {
    double ms[UNIT_COUNT];
    bool is_known = unit_loads_estimate(loads, ms);
    double share_so_far = is_known ? 1 : unit_loads_so_far(loads, ms);
    const char *refusal = unit_loads_refusal(loads);
    char note[160] = "";
    if (refusal) {
        text_format(note, sizeof note, "%s sampled, because %s.", is_known ? "Only partly" : "Not",
                    refusal);
    } else if (is_known && unit_loads_are_too_small(loads)) {
        text_format(note, sizeof note, "The draws are too cheap to divide.");
    }
    /* The note replaces a legend that would have no values. */
    bool has_legend = is_known || !refusal;
    int columns = plot_panel_columns(ui);
    int lines = 1 + PLOT_LINES + (has_legend ? LEGEND_LINES : 0) + ui_count_lines(note, columns);
    struct box box;
    struct room room = ui_find_room(ui, SIDE_LEFT, columns, columns, lines);
    if (!ui_panel_in(ui, room, lines * ui->line + 2 * ui->gap, &box)) {
        return;
    }
    int column = box_text(&box, 0, COLOR_VIOLET, "unit loads");
    if (!is_known && !refusal) {
        box_text(&box, column + 2, COLOR_TEXT, "sampling… %.0f%%", share_so_far * 100);
    }
    box_text_right(&box, box_columns(&box), COLOR_DIM, "estimated");
    put_plot(&box);
    box.y += (1 + PLOT_LINES) * ui->line + 2 * ui->gap;
    if (has_legend) {
        put_legend(&box, ms, share_so_far > 0 && (!is_known || refusal) ? "≥" : "");
    }
    box_paragraph(&box, COLOR_DIM, note);
}

void panel_unit_loads(struct ui *ui) {
    const struct device_loads *device = ui->model->device_loads;
    panel_estimates(ui, ui->model->unit_loads);
    if (device && (device->count > 0 || device->advice)) {
        panel_device_loads(ui, device);
    }
}
