/* A profile's sums, its timer, and what sets its buckets apart. */
#include "hud/buttons.h"
#include "hud/panels.h"

#include <assert.h>

enum {
    CRITERIA_COLUMNS = 55, /* with fewer, they take two lines */
};

static void put_timer(struct box *box, int column, const struct profile *profile) {
    const struct timer_calibration *timer = &profile->timer;
    char evidence[64] = " (no timer queries here)";
    if (profile->has_changed_timer) {
        text_format(evidence, sizeof evidence, " (queries missed work)");
    } else if (timer->trust == STAMPS_BETWEEN_PASSES) {
        text_format(evidence, sizeof evidence, " (queries fail inside a pass)");
    } else if (number_known(timer->query_ms)) {
        text_format(evidence, sizeof evidence, " (queries read %.0f%% of the clock)",
                    timer->query_ms / timer->finish_ms * 100);
    }
    bool has_room = column + 15 + (int)text_count_characters(evidence) <= box_columns(box);
    char note[96];
    box_note(box, column,
             text_format(note, sizeof note, "timer: %s%s",
                         choices_name(&timer_choices, timer->kind), has_room ? evidence : ""));
}

/* Returns their lines. Without a box, they are only counted. */
static int put_sums(const struct ui *ui, struct box *box) {
    const struct profile *profile = ui->model->profile;
    int width = box ? box_columns(box) : ui_columns_left(ui, SIDE_LEFT);
    int lines = 2;
    const struct {
        const char *label;
        struct figure figure;
    } cells[] = {
        {"whole frame", figure_ms(profile->frame_ms)},
        {"timed apart", figure_ms(profile->timed_apart_ms)},
        {"overdraw", figure_times(profile->overdraw)},
        {"in draws", figure_ms(profile->sum.ms)},
        {"other events", figure_ms(profile->others_ms)},
        {"between", figure_ms(profile->between_ms)},
    };
    int column = 0;
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        int columns = MAX_OF((int)text_count_characters(cells[i].label), 8);
        if (column + columns > width && ui->is_small) {
            column = 0;
            lines += 2;
        }
        if (box && column + columns <= width) {
            struct box row = *box;
            row.y += (lines - 2) * ui->line;
            box_cell(&row, column, columns, cells[i].label, COLOR_TEXT, cells[i].figure.text);
        }
        column += columns + 2;
    }
    return lines;
}

static struct buttons list_criteria(const struct profile *profile) {
    struct buttons criteria = {0};
    for (int criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        buttons_add(&criteria, choices_name(&criterion_choices, criterion),
                    (struct command){COMMAND_BUCKET_BY, criterion, SWITCH_TOGGLE})
            ->is_lit = profile->criteria >> criterion & 1;
    }
    return criteria;
}

int profile_header_height(const struct ui *ui) {
    int columns = ui_columns_left(ui, SIDE_LEFT);
    struct buttons criteria = list_criteria(ui->model->profile);
    return (2 + put_sums(ui, NULL)) * ui->line + 2 * ui->gap +
           (ui->is_touched               ? buttons_height(ui, &criteria, columns * ui->column)
            : columns < CRITERIA_COLUMNS ? ui->line
                                         : 0);
}

static void put_criteria(struct box *box, const struct profile *profile) {
    struct buttons criteria = list_criteria(profile);
    int first_column = box_text(box, 0, COLOR_DIM, box_is_narrow(box) ? "by" : "buckets by") + 2;
    if (box->ui->is_touched) {
        box_next_line(box);
        box_buttons(box, &criteria);
        return;
    }
    for (int i = 0, column = first_column; i < criteria.count; i++) {
        const struct button *choice = &criteria.items[i];
        if (i == LABEL_TARGET && box_columns(box) < CRITERIA_COLUMNS) {
            box_next_line(box);
            column = first_column;
        }
        column = box_choice(box, column, choice->label, choice->is_lit, choice->spot.command) + 1;
    }
    box_next_line(box);
}

void box_profile_header(struct box *box) {
    const struct profile *profile = box->ui->model->profile;
    int column =
        box_text(box, 0, COLOR_BLUE, "frame %s", figure_count((double)profile->frame).text);
    if (!profile->is_complete) {
        column = box_text(box, column + 1, COLOR_AMBER, "unfinished");
    }
    put_timer(box, column, profile);
    box_next_line(box);
    box->y += put_sums(box->ui, box) * box->ui->line + box->ui->gap;
    put_criteria(box, profile);
    box->y += box->ui->gap;
}

static bool open_side_panel(struct ui *ui, int columns, int height, struct box *box) {
    return ui_side_panel(ui, SIDE_LEFT, columns, height, box);
}

void panel_summary(struct ui *ui) {
    assert(ui->model->profile);
    struct box box;
    if (open_side_panel(ui, ui_columns_left(ui, SIDE_LEFT), profile_header_height(ui) - ui->gap,
                        &box)) {
        box_profile_header(&box);
    }
    if (ui_is_tiny(ui)) {
        panel_timeline(ui, open_side_panel);
    }
}
