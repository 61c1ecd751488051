/* What limits the app, as `diagnose` found. */
#include "hud/panels.h"

enum {
    PANEL_COLUMNS = 50,
    MIN_COLUMNS = 34,
    NAME_COLUMNS = 12,
    FIGURE_COLUMNS = 9,
    MARGIN_COLUMNS = 7,
    SAVING_COLUMNS = 10,
    MAX_ROWS = 7,
};

static color color_of(enum cost cost) {
    if (cost < COST_COMPUTE) {
        return panel_unit_color(cost);
    }
    return cost < GPU_COST_COUNT ? COLOR_TEXT : COLOR_DIM;
}

struct rows {
    int count;
    enum cost costs[COST_COUNT];
    bool has_overlap;
};

/* With the GPU's work that the CPU does not wait for. */
static double whole_ms(const struct judgement *judgement, enum cost cost) {
    double ms = judgement->parts[cost].ms;
    return cost < GPU_COST_COUNT ? MAX_OF(judgement->gpu_shares_ms[cost], ms) : ms;
}

/* The costs that are large enough to see, largest first. */
static struct rows find_rows(const struct judgement *judgement) {
    double visible_ms = judgement->busy_ms / 40;
    struct rows rows = {0};
    for (enum cost cost = 0; cost < COST_IDLE; cost++) {
        double ms = whole_ms(judgement, cost);
        if (cost == judgement->leader || ms >= visible_ms) {
            int place = rows.count++;
            for (; place > 0 && whole_ms(judgement, rows.costs[place - 1]) < ms; place--) {
                rows.costs[place] = rows.costs[place - 1];
            }
            rows.costs[place] = cost;
            rows.has_overlap |= ms - judgement->parts[cost].ms >= visible_ms;
        }
    }
    rows.count = MIN_OF(rows.count, MAX_ROWS);
    return rows;
}

static void put_row(struct box *box, const struct judgement *judgement, enum cost cost) {
    struct estimate part = judgement->parts[cost];
    bool is_named = !judgement->doubt && (cost == judgement->leader || cost == judgement->peer);
    color text_color = is_named ? COLOR_AMBER : COLOR_TEXT;
    color bar_color = is_named ? COLOR_AMBER : color_of(cost);
    int figure_end = box_columns(box) - MARGIN_COLUMNS;
    struct rect bar = box_bar(box, NAME_COLUMNS, figure_end - NAME_COLUMNS - FIGURE_COLUMNS);
    box_text(box, 0, text_color, "%s", cost_types[cost].label);
    draw_list_rect(box->ui->list, bar, COLOR_WELL);
    ui_fill_bar(box->ui, bar, whole_ms(judgement, cost) / judgement->busy_ms,
                color_faded(bar_color, 0x48));
    ui_fill_bar(box->ui, bar, part.ms / judgement->busy_ms, bar_color);
    box_text_right(box, figure_end, text_color, "%s", figure_ms(part.ms).text);
    box_text_right(box, box_columns(box), COLOR_DIM, "±%.*f", number_decimals(part.ms),
                   part.margin_ms);
    box_next_line(box);
}

static void put_parts(struct box *box, const struct judgement *judgement, const struct rows *rows) {
    int column = box_text(box, 0, COLOR_BLUE, "parts of the frame");
    box_note(box, column, rows->has_overlap ? "faint: hidden by the CPU" : "estimated");
    box_next_line(box);
    for (int i = 0; i < rows->count; i++) {
        put_row(box, judgement, rows->costs[i]);
    }
    box->y += box->ui->gap;
}

struct remedy_text {
    char text[sizeof(struct remedy) + NAME_COLUMNS];
};

static struct remedy_text text_of(const struct remedy *remedy) {
    struct remedy_text it;
    text_format(it.text, sizeof it.text, "%s: %s", cost_types[remedy->cost].label, remedy->text);
    return it;
}

static int count_remedy_lines(const struct verdict *verdict, size_t count, int columns) {
    int lines = count > 0;
    for (size_t i = 0; i < count; i++) {
        lines += ui_count_lines(text_of(&verdict->remedies[i]).text, columns - SAVING_COLUMNS);
    }
    return lines;
}

static void put_remedies(struct box *box, const struct verdict *verdict, size_t count) {
    int indent = SAVING_COLUMNS * box->ui->column;
    box_text(box, 0, COLOR_BLUE, "could save up to");
    box_next_line(box);
    for (size_t i = 0; i < count; i++) {
        const struct remedy *remedy = &verdict->remedies[i];
        box_text(box, 0, COLOR_GREEN, "%s", figure_ms(remedy->saving_ms).text);
        struct box indented = *box;
        indented.area.x += indent;
        indented.area.width -= indent;
        box_paragraph(&indented, i == 0 ? COLOR_TEXT : COLOR_DIM, text_of(remedy).text);
        box->y = indented.y;
    }
}

/* What the panel has room for. The verdict and the first advice always show. */
struct layout {
    bool has_explanation;
    struct rows rows;
    size_t remedies; /* 0 for the advice alone */
    int lines;
};

static struct layout lay_out(const struct verdict *verdict, int columns, int max_lines) {
    int advice_lines = ui_count_lines(verdict->advice, columns);
    int explanation_lines = ui_count_lines(verdict->explanation, columns);
    struct layout layout = {.lines = 2 + advice_lines};
    layout.has_explanation = layout.lines + explanation_lines <= max_lines;
    layout.lines += layout.has_explanation ? explanation_lines : 0;
    if (verdict->judgement.doubt != DOUBT_FEW_FRAMES && max_lines - layout.lines > 2) {
        layout.rows = find_rows(&verdict->judgement);
        layout.rows.count = MIN_OF(layout.rows.count, max_lines - layout.lines - 1);
        layout.lines += 1 + layout.rows.count;
    }
    int others = layout.lines - advice_lines;
    for (size_t count = 1; count <= verdict->remedy_count; count++) {
        if (others + count_remedy_lines(verdict, count, columns) <= max_lines) {
            layout.remedies = count;
            layout.lines = others + count_remedy_lines(verdict, count, columns);
        }
    }
    return layout;
}

static color color_of_verdict(const struct verdict *verdict) {
    return verdict->is_fast ? COLOR_GREEN : verdict->judgement.doubt ? COLOR_TEXT : COLOR_AMBER;
}

void panel_diagnosis(struct ui *ui) {
    const struct verdict *verdict = ui->model->verdict;
    struct box box;
    if (!verdict) {
        if (ui_side_panel(ui, SIDE_RIGHT, 25, ui->line, &box)) {
            box_text(&box, 0, COLOR_TEXT, "Nothing is diagnosed yet.");
        }
        return;
    }
    int columns = MIN_OF(PANEL_COLUMNS, ui_columns_left(ui, SIDE_RIGHT));
    /* The gaps between its sections take up to a line. */
    struct layout layout =
        lay_out(verdict, MAX_OF(columns, MIN_COLUMNS), ui_lines_left(ui, SIDE_RIGHT) - 1);
    int height = layout.lines * ui->line + (2 + (layout.rows.count > 0)) * ui->gap;
    if (!ui_panel_in(ui, (struct room){SIDE_RIGHT, columns >= MIN_COLUMNS ? columns : 0}, height,
                     &box)) {
        return;
    }
    box_text(&box, 0, COLOR_BLUE, "diagnosis");
    box_text_right(&box, box_columns(&box), COLOR_DIM, "at frame %s",
                   figure_count((double)verdict->frame).text);
    box.y += ui->line + ui->gap;
    box_text(&box, 0, color_of_verdict(verdict), "%s", verdict->text);
    box_next_line(&box);
    if (layout.has_explanation) {
        box_paragraph(&box, COLOR_DIM, verdict->explanation);
    }
    box.y += ui->gap;
    if (layout.rows.count > 0) {
        put_parts(&box, &verdict->judgement, &layout.rows);
    }
    if (layout.remedies > 0) {
        put_remedies(&box, verdict, layout.remedies);
    } else {
        box_paragraph(&box, COLOR_TEXT, verdict->advice);
    }
}
