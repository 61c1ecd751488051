/* The panels beside a profile's ranking: units, what-if and totals. */
#include "hud/panels.h"

#include <assert.h>

enum {
    PANEL_COLUMNS = 42,
    FIGURE_COLUMNS = 9,
};

enum scope {
    SCOPE_FRAME,
    SCOPE_BUCKET,
    SCOPE_DRAW,
    SCOPE_COUNT,
};

static const uint8_t scope_alphas[SCOPE_COUNT] = {0x48, 0x98, 0xff};

static int end_of_scope(const struct box *box, enum scope scope) {
    return box_columns(box) - (int)(SCOPE_DRAW - scope) * FIGURE_COLUMNS;
}

/* Zeroed where the scope has no such part, and so no figure. */
struct scoped {
    bool is_shown[SCOPE_COUNT];
    double ms[SCOPE_COUNT];
};

static struct scoped find_part(const struct profile *profile, size_t cursor, enum total part) {
    bool is_unit = part < TOTAL_COMPUTE;
    struct scoped found = {{true},
                           {is_unit ? profile->sum.units[part] : profile->totals.parts[part].ms}};
    if (!cursor) {
        return found;
    }
    const struct profile_event *event = profile_entry(profile, cursor);
    const struct profile_cost *costs[SCOPE_COUNT] = {
        [SCOPE_BUCKET] = &profile_bucket_of(profile, cursor)->cost, &event->cost};
    for (enum scope scope = SCOPE_BUCKET; scope < SCOPE_COUNT; scope++) {
        if (event->kind == FRAME_EVENT_DRAW ? is_unit : part == profile_bound_of(event)) {
            found.is_shown[scope] = true;
            found.ms[scope] = is_unit ? costs[scope]->units[part] : costs[scope]->ms;
        }
    }
    return found;
}

/* The draw is part of the bucket and the bucket of the frame, so the three bars overlap. */
static void put_part(struct box *box, enum total part, const struct scoped *scoped,
                     double longest_ms) {
    struct ui *ui = box->ui;
    struct rect bar = {box->area.x, box->y + ui->line, box->area.width, ui->line / 2};
    draw_list_rect(ui->list, bar, COLOR_WELL);
    box_text_within(box, 0, MAX_OF(end_of_scope(box, SCOPE_FRAME) - FIGURE_COLUMNS + 1, 3),
                    panel_total_color(part), total_names[part]);
    for (enum scope scope = 0; scope < SCOPE_COUNT && scoped->is_shown[scope]; scope++) {
        double ms = scoped->ms[scope];
        ui_fill_bar(ui, bar, ms / longest_ms,
                    color_faded(panel_total_color(part), scope_alphas[scope]));
        box_text_right(box, end_of_scope(box, scope), scope == SCOPE_DRAW ? COLOR_TEXT : COLOR_DIM,
                       "%s", figure_ms(ms).text);
    }
    box->y += ui->line * 3 / 2;
}

static void put_selected_draw(struct box *box, const struct profile_event *draw) {
    double triangles = draw->triangles < 0 ? UNKNOWN : (double)draw->triangles;
    box->y += box->ui->gap;
    box_text(box, 0, COLOR_TEXT, "%s triangles", figure_count(triangles).text);
    box_text_right(box, box_columns(box), COLOR_TEXT, "%s pixels",
                   figure_count(draw->cost.pixels).text);
    box_next_line(box);
    if (draw->may_discard) {
        box_text(box, 0, COLOR_AMBER, "may discard: its units are rough");
    }
}

void panel_unit_bars(struct ui *ui) {
    assert(ui->model->profile);
    const double least_share = 0.05;
    const double noisy_share = 0.1;
    const struct profile *profile = ui->model->profile;
    size_t cursor = ui->model->profile_cursor;
    bool is_other = cursor > profile->draw_count;
    const struct profile_event *draw = cursor && !is_other ? &profile->draws[cursor - 1] : NULL;
    struct scoped parts[TOTAL_COUNT];
    int rows = 0;
    double longest_ms = 0;
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        struct scoped *found = &parts[part];
        *found = find_part(profile, cursor, part);
        found->is_shown[SCOPE_FRAME] = part < TOTAL_COMPUTE || found->is_shown[SCOPE_DRAW] ||
                                       found->ms[SCOPE_FRAME] >= least_share * profile->frame_ms;
        rows += found->is_shown[SCOPE_FRAME];
        for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
            longest_ms = MAX_OF(found->ms[scope], longest_ms);
        }
    }
    double margin_ms = totals_widest_margin_ms(&profile->totals);
    bool is_noisy = margin_ms > noisy_share * profile->frame_ms;
    int draw_height = draw ? ui->gap + (1 + draw->may_discard) * ui->line : 0;
    struct box box;
    if (!ui_side_panel(ui, SIDE_LEFT, PANEL_COLUMNS,
                       (1 + is_noisy) * ui->line + rows * (ui->line * 3 / 2) + draw_height, &box)) {
        return;
    }
    const char *const scope_names[SCOPE_COUNT] = {
        "frame", "bucket", is_other ? profile_kind_name(profile_entry(profile, cursor)) : "draw"};
    box_text(&box, 0, COLOR_BLUE, "estimated");
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        box_text_right(&box, end_of_scope(&box, scope), COLOR_DIM, "%s", scope_names[scope]);
    }
    box_next_line(&box);
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        if (parts[part].is_shown[SCOPE_FRAME]) {
            put_part(&box, part, &parts[part], longest_ms);
        }
    }
    if (is_noisy) {
        box_text(&box, 0, COLOR_AMBER, "noisy: frame's figures ±%s", figure_ms(margin_ms).text);
        box_next_line(&box);
    }
    if (draw) {
        put_selected_draw(&box, draw);
    }
}

void panel_refused_draws(struct ui *ui) {
    assert(ui->model->profile);
    struct refused_draws refused = ui->model->profile->totals.refused;
    if (refused.count == 0) {
        return;
    }
    char note[240];
    text_format(note, sizeof note,
                "Figures that need a flat shader are n/a for %zu draw%s of the frame: %s.",
                refused.count, refused.count == 1 ? "" : "s",
                variant_refusals[refused.reason].text);
    struct room room = ui_find_room(ui, SIDE_LEFT, PANEL_COLUMNS, PANEL_COLUMNS * 2 / 3, 4);
    struct box box;
    if (ui_panel_in(ui, room, ui_count_lines(note, room.columns) * ui->line, &box)) {
        box_paragraph(&box, COLOR_AMBER, note);
    }
}

static void put_case(struct box *box, const struct profile_what_if *what_if,
                     enum what_if_case which) {
    static const char *const names[WHAT_IF_COUNT] = {"as it is", "skipped", "flat shader",
                                                     "2x2 textures", "edited shader"};
    double as_is_ms = what_if->ms[WHAT_IF_AS_IS];
    double change_ms = what_if->ms[which] - as_is_ms;
    double noise_ms = what_if->noise_ms[which];
    int end = box_columns(box);
    box_text(box, 0, COLOR_DIM, "%s", names[which]);
    box_text_right(box, end - FIGURE_COLUMNS, COLOR_TEXT, "%s", figure_ms(what_if->ms[which]).text);
    if (which == WHAT_IF_AS_IS) {
        box_text_right(box, end, COLOR_DIM, "±%s",
                       figure_percent(what_if->noise_ms[which] / as_is_ms).text);
    } else if (change_ms < -noise_ms || change_ms > noise_ms) {
        box_text_right(box, end, change_ms < 0 ? COLOR_GREEN : COLOR_RED, "%+.0f%%",
                       change_ms / as_is_ms * 100);
    } else if (number_known(change_ms)) {
        box_text_right(box, end, COLOR_DIM, "in noise");
    } else if (which == WHAT_IF_FLAT_SHADER && what_if->flat_refusal) {
        box_text_right(box, end, COLOR_AMBER, "refused");
    }
    box_next_line(box);
}

/*
 * Whether skipping the bucket saves less than half of its time, even with the noise added. Both are
 * shares of their own frame, since the machine's speed may have changed since the profile.
 */
static bool saves_little(const struct profile *profile, const struct profile_bucket *bucket) {
    const struct profile_what_if *what_if = &profile->what_if;
    double saved_ms = what_if->ms[WHAT_IF_AS_IS] - what_if->ms[WHAT_IF_SKIPPED];
    return (saved_ms + what_if->noise_ms[WHAT_IF_SKIPPED]) / what_if->ms[WHAT_IF_AS_IS] <
           bucket->cost.ms / profile->frame_ms / 2;
}

void panel_what_if(struct ui *ui) {
    assert(ui->model->profile);
    const struct profile *profile = ui->model->profile;
    size_t cursor = ui->model->profile_cursor;
    struct box box;
    if (!cursor || profile->what_if.bucket != profile_entry(profile, cursor)->bucket) {
        return;
    }
    bool needs_note = saves_little(profile, profile_bucket_of(profile, cursor));
    int lines = 1 + WHAT_IF_COUNT + needs_note;
    if (!ui_side_panel(ui, SIDE_LEFT, PANEL_COLUMNS, lines * ui->line, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_BLUE, "what if");
    box_text_right(&box, box_columns(&box), COLOR_DIM, "whole frame, measured");
    box_next_line(&box);
    for (enum what_if_case which = 0; which < WHAT_IF_COUNT; which++) {
        put_case(&box, &profile->what_if, which);
    }
    if (needs_note) {
        box_text(&box, 0, COLOR_AMBER, "skipping it may uncover other draws");
    }
}

static void put_total(struct box *box, const struct profile_label *label, bool is_selected) {
    const int overdraw_columns = 7;
    const struct profile *profile = box->ui->model->profile;
    color text_color = is_selected ? COLOR_AMBER : COLOR_TEXT;
    int end = box_columns(box);
    ui_fill_bar(box->ui, box_cells(box, 0, end),
                label->cost.ms / (profile->sum.ms + profile->others_ms), COLOR_RULE);
    box_text_right(box, end, text_color, "%s", figure_ms(label->cost.ms).text);
    end -= FIGURE_COLUMNS;
    if (label->kind == LABEL_TARGET) {
        box_text_right(box, end, COLOR_DIM, "%s",
                       figure_times(label->cost.pixels / label->area).text);
        end -= overdraw_columns;
    }
    const char *name = label->kind == LABEL_GROUP ? label->innermost : label->name;
    box_text_within(box, 0, end, text_color, name[0] ? name : "in no group");
    box_next_line(box);
}

void panel_totals(struct ui *ui, enum label_kind kind, int max_lines) {
    static const char *const titles[LABEL_KIND_COUNT] = {
        [LABEL_TARGET] = "targets", [LABEL_FUNCTION] = "functions", [LABEL_GROUP] = "groups"};
    assert(ui->model->profile);
    const struct profile *profile = ui->model->profile;
    size_t cursor = ui->model->profile_cursor;
    int count = 0;
    bool has_names = false;
    ARRAY_FOR_EACH (label, &profile->labels) {
        count += (*label)->kind == kind;
        has_names |= (*label)->kind == kind && (*label)->name[0];
    }
    int shown = MIN_OF(count, max_lines - 1);
    struct box box;
    if (!has_names || shown < 1 ||
        !ui_side_panel(ui, SIDE_LEFT, PANEL_COLUMNS, (1 + shown) * ui->line, &box)) {
        return;
    }
    int column = box_text(&box, 0, COLOR_BLUE, "%s", titles[kind]);
    if (shown < count) {
        box_text(&box, column + 1, COLOR_DIM, "%d/%d", shown, count);
    }
    if (kind == LABEL_TARGET) {
        box_text_right(&box, box_columns(&box) - FIGURE_COLUMNS, COLOR_DIM, "overdraw");
    }
    box_next_line(&box);
    ARRAY_FOR_EACH (label, &profile->labels) {
        if ((*label)->kind == kind && shown-- > 0) {
            put_total(&box, *label,
                      cursor && profile_entry(profile, cursor)->labels[kind] == *label);
        }
    }
}
