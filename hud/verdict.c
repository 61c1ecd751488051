/* What limits the app: in a line from its counters, and as `diagnose` found. */
#include "hud/panels.h"

enum {
    PANEL_COLUMNS = 44,
    MIN_COLUMNS = 30,
    NAME_COLUMNS = 13,
    FIGURE_COLUMNS = 9,
};

static void put_parts(struct box *box, const struct verdict *verdict) {
    double longest_ms = 0;
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        longest_ms = MAX_OF(verdict->parts_ms[limit], longest_ms);
    }
    box_text(box, 0, COLOR_DIM, "parts of the frame");
    box_text_right(box, box_columns(box), COLOR_DIM, "estimated");
    box_next_line(box);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        color text_color = limit == verdict->limit ? COLOR_AMBER : COLOR_DIM;
        struct rect bar =
            box_bar(box, NAME_COLUMNS, box_columns(box) - NAME_COLUMNS - FIGURE_COLUMNS);
        box_text(box, 0, text_color, "%s", limit_words[limit].part);
        draw_list_rect(box->ui->list, bar, COLOR_WELL);
        ui_fill_bar(box->ui, bar, verdict->parts_ms[limit] / longest_ms, panel_unit_color(limit));
        box_text_right(box, box_columns(box), text_color, "%s",
                       figure_ms(verdict->parts_ms[limit]).text);
        box_next_line(box);
    }
    box->y += box->ui->gap;
}

void panel_likely_limit(struct ui *ui) {
    static const char label[] = "likely limit";
    struct likely_limit limit = ui->model->limit;
    char text[96];
    char share[32] = "";
    text_format(text, sizeof text, "%s%s%s", limit.text ? limit.text : "n/a",
                limit.unit ? ", most of all: " : "", limit.unit ? limit.unit : "");
    if (limit.text) {
        text_format(share, sizeof share, "≈%s of the frame", figure_percent(limit.share).text);
    }
    int columns =
        (int)(sizeof label + 3 + text_count_characters(text) + text_count_characters(share));
    struct box box;
    /* Wide enough for most verdicts, so that the panel seldom changes size. */
    if (ui_top_bar(ui, MAX_OF(columns, 64), ui->line, &box)) {
        int column = box_text(&box, 0, COLOR_DIM, "%s", label);
        box_note(&box, box_text(&box, column + 2, COLOR_AMBER, "%s", text), share);
    }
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
    const struct limit_words *words = &limit_words[verdict->limit];
    int columns = MIN_OF(PANEL_COLUMNS, ui_columns_left(ui, SIDE_RIGHT));
    int lines =
        2 + ui_count_lines(verdict->evidence, columns) + ui_count_lines(words->advice, columns);
    int parts_lines = 1 + LIMIT_COUNT;
    bool has_parts = ui_lines_left(ui, SIDE_RIGHT) > lines + parts_lines;
    int height =
        lines * ui->line + 2 * ui->gap + (has_parts ? parts_lines * ui->line + ui->gap : 0);
    if (!ui_panel_in(ui, (struct room){SIDE_RIGHT, columns >= MIN_COLUMNS ? columns : 0}, height,
                     &box)) {
        return;
    }
    box_text(&box, 0, COLOR_BLUE, "diagnosis");
    box_text_right(&box, box_columns(&box), COLOR_DIM, "at frame %s",
                   figure_count((double)verdict->frame).text);
    box.y += ui->line + ui->gap;
    box_text(&box, 0, COLOR_AMBER, "%s", words->verdict);
    box_next_line(&box);
    box_paragraph(&box, COLOR_DIM, verdict->evidence);
    box.y += ui->gap;
    if (has_parts) {
        put_parts(&box, verdict);
    }
    box_paragraph(&box, COLOR_TEXT, words->advice);
}
