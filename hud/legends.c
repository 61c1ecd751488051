/* What the colours of the picture experiments stand for, and the draws that kept their own. */
#include "base/mip_colors.h"
#include "hud/panels.h"
#include "hud/plot.h"

static void put_swatch(struct box *box, int column, int columns, uint32_t rgb) {
    struct rect area = box_bar(box, column, columns);
    draw_list_rect(box->ui->list,
                   (struct rect){area.x - 1, area.y - 1, area.width + 2, area.height + 2},
                   COLOR_RULE);
    draw_list_rect(box->ui->list, area, rgb << 8 | 0xff);
}

/* A row of swatches, each with its number underneath. The last also stands for higher numbers. */
static void put_scale(struct box *box, const int *numbers, size_t count,
                      uint32_t (*color_of)(int)) {
    int columns = box_columns(box) / (int)count;
    struct box below = *box;
    box_next_line(&below);
    for (size_t i = 0; i < count; i++) {
        put_swatch(box, (int)i * columns, columns - 1, color_of(numbers[i]));
        box_text(&below, (int)i * columns, COLOR_DIM, i + 1 < count ? "%d" : "%d+", numbers[i]);
    }
    *box = below;
    box_next_line(box);
}

static void put_overdraw(struct box *box, const struct picture_legend *legend) {
    static const int layers[] = {0, 1, 2, 3, 4, 6, 10, 20, OVERDRAW_MAX_LAYERS};
    char mean[48];
    bool is_at_least = legend->overdraw.is_at_least && number_known(legend->overdraw.mean);
    text_format(mean, sizeof mean, "mean %s%s", is_at_least ? "≥" : "",
                figure_times(legend->overdraw.mean).text);
    box_pair(box, 0, box_columns(box), COLOR_AMBER, "layers", mean);
    box_next_line(box);
    put_scale(box, layers, COUNT_OF(layers), legend_overdraw_color);
}

static void put_levels(struct box *box) {
    static const int levels[] = {0, 1, 2, 3, 4, 5};
    box_text(box, 0, COLOR_AMBER, "mip level");
    box_next_line(box);
    put_scale(box, levels, COUNT_OF(levels), mip_color);
}

static void put_programs(struct box *box, const struct picture_legend *legend, size_t listed) {
    int columns = box_columns(box) / 2;
    char count[48];
    text_format(count, sizeof count, "%zu%s", legend->program_count,
                legend->program_count > LEGEND_PROGRAM_COLORS ? "; colours repeat" : "");
    box_pair(box, 0, box_columns(box), COLOR_AMBER, "programs", count);
    for (size_t i = 0; i < listed; i++) {
        if (i % 2 == 0) {
            box_next_line(box);
        }
        int column = (int)(i % 2) * columns;
        put_swatch(box, column, 1, legend_program_color(i));
        box_text_within(box, column + 2, columns - 3, COLOR_TEXT, legend->programs[i]);
    }
    box_next_line(box);
}

/* If several experiments are on, the picture has the colours of the first one here. */
void panel_legend(struct ui *ui) {
    const struct picture_legend *legend = ui->model->legend;
    unsigned mask = ui->model->experiments;
    bool has_layers = mask & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW);
    bool has_programs = !has_layers && (mask & EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP));
    bool has_colors = has_layers || has_programs || (mask & EXPERIMENT_BIT(EXPERIMENT_MIP_COLORS));
    struct refused_draws uncolored = legend->uncolored;
    bool has_refusals = (mask & FLAT_COLOR_EXPERIMENTS) && uncolored.count > 0;
    if (!has_colors && !has_refusals) {
        return;
    }
    struct room room = ui_find_room(ui, SIDE_RIGHT, PLOT_PANEL_COLUMNS, 27, 3);
    char note[200] = "";
    if (has_refusals) {
        text_format(note, sizeof note, "Not applied to %zu draw%s of the frame: %s.",
                    uncolored.count, uncolored.count == 1 ? "" : "s",
                    variant_refusals[uncolored.reason].text);
    } else if (legend->left_alone > 0) {
        text_format(note, sizeof note, "Later passes may change the colours.");
    }
    size_t listed = MIN_OF(legend->program_count, (size_t)LEGEND_PROGRAM_COLORS);
    listed = MIN_OF(listed, 2 * (size_t)MAX_OF(room.lines - 3, 0));
    int lines = has_programs ? 1 + (int)(listed + 1) / 2 : has_colors ? 3 : 0;
    struct box box;
    if (!ui_panel_in(ui, room, (lines + ui_count_lines(note, room.columns)) * ui->line, &box)) {
        return;
    }
    if (has_layers) {
        put_overdraw(&box, legend);
    } else if (has_programs) {
        put_programs(&box, legend, listed);
    } else if (has_colors) {
        put_levels(&box);
    }
    box_paragraph(&box, has_refusals ? COLOR_AMBER : COLOR_DIM, note);
}
