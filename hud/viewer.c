/* The frozen picture, and the panels that choose what it shows. */
#include "hud/buttons.h"
#include "hud/panels.h"

#include <assert.h>
#include <string.h>

enum {
    CARD_LINES = 4,
    CARD_TEXT_COLUMNS = 20,
    MIN_PICTURE_LINES = 8,
};

static const char no_textures[] = "This draw samples no textures.";

static int put_attachments(struct box *box, int column) {
    const struct hud_frozen *frozen = box->ui->model->frozen;
    const struct frame_summary *summary = frozen->summary;
    unsigned attachments =
        frozen->selected ? frame_summary_target(summary, frozen->selected)->attachments : 0;
    for (int i = 0; i < FRAME_MAX_ATTACHMENTS; i++) {
        if (attachments >> i & 1) {
            column = box_choice(
                box, column, frame_attachment_names[i], i == frozen->view->selector.attachment,
                (struct command){COMMAND_ATTACHMENT, .movement = MOVE_TO, .number = (uint64_t)i});
        }
    }
    return column;
}

/* The choices among a texture's levels, and among the layers of a texture or a target. */
static void add_levels(struct buttons *choices, const struct draw_view *shown) {
    static const char *const faces[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    char text[48];
    if (shown->selector.texture) {
        buttons_add(choices, "target", (struct command){COMMAND_TEXTURE, .movement = MOVE_TO});
        text_format(text, sizeof text, "level %d/%d", shown->selector.level,
                    shown->level_count - 1);
        buttons_add(choices, text, (struct command){COMMAND_LEVEL})->is_lit = true;
    }
    if (!shown->is_cube && shown->last_layer == 0) {
        return;
    }
    if (shown->is_cube) {
        text_format(text, sizeof text, "face %s", faces[shown->selector.layer]);
    } else if (shown->first_layer == shown->last_layer) {
        text_format(text, sizeof text, "layer %d", shown->selector.layer);
    } else {
        text_format(text, sizeof text, "layer %d/%d", shown->selector.layer, shown->last_layer);
    }
    buttons_add(choices, text, (struct command){COMMAND_LAYER})->is_lit = true;
}

static void put_readout(struct box *box, int end) {
    const struct hud_frozen *frozen = box->ui->model->frozen;
    const struct pixel_readout *readout = &frozen->readout;
    struct box line = *box;
    line.area.width = end * box->ui->column;
    if (!readout->is_there) {
        int column = box_text(&line, 0, COLOR_TEXT, "%s", frozen->view->title);
        if (frozen->image_width) {
            box_text(&line, column + 1, COLOR_DIM, "%d×%d", frozen->image_width,
                     frozen->image_height);
        }
        return;
    }
    int column = box_text(&line, 0, COLOR_DIM, "%d %d", readout->x, readout->y) + 1;
    if (column + 2 < end) {
        struct rect swatch = box_cells(&line, column, 2);
        swatch.y += 1;
        swatch.height -= 2;
        draw_list_rect(box->ui->list, swatch, readout->swatch);
        box_text(&line, column + 3, COLOR_TEXT, "%s", readout->value);
    }
}

static const char *const channel_letters[CHANNEL_COUNT] = {"rgb", "r", "g", "b", "a"};

/* Each steps to its next value. They stand beside the picture where it has no height to spare. */
static void put_buttons(struct ui *ui) {
    const struct hud_frozen *frozen = ui->model->frozen;
    const struct image_selector *selector = &frozen->view->selector;
    struct buttons tools = {0};
    buttons_add_action(&tools, "-", "zoom-out");
    buttons_add_action(&tools, "+", "zoom-in");
    if (!selector->texture && selector->attachment >= 0) {
        buttons_add_action(&tools, frame_attachment_names[selector->attachment], "attachment");
    }
    add_levels(&tools, frozen->view);
    buttons_add_action(&tools, channel_letters[frozen->viewer->channel], "channel");
    int width = MIN_OF(buttons_ample_width(ui, &tools), ui->free.width);
    if (ui->free.width < 2 * ui->free.height) {
        ui_buttons(ui, ui_take_bottom(ui, width, buttons_height(ui, &tools, width)), &tools);
        return;
    }
    int narrow = MAX_OF(buttons_least_width(ui, &tools), 2 * ui->finger);
    while (narrow < width && buttons_height(ui, &tools, narrow) > ui->free.height) {
        narrow += ui->column;
    }
    if (narrow < ui->free.width && buttons_height(ui, &tools, narrow) <= ui->free.height) {
        ui_buttons(ui, (struct rect){ui->free.x, ui->free.y, narrow, 1}, &tools);
        ui->free.x += narrow + ui->gap;
        ui->free.width -= narrow + ui->gap;
    }
}

void panel_viewer(struct ui *ui) {
    assert(ui->model->frozen);
    const int channel_columns = 12;
    const struct hud_frozen *frozen = ui->model->frozen;
    struct box box;
    int height = ui->is_touched ? ui->line : 2 * ui->line + ui->gap / 2;
    if (!ui_top_bar(ui, ui_columns_left(ui, SIDE_LEFT), height, &box)) {
        return;
    }
    int end = box_columns(&box);
    if (frozen->viewer->zoom > 1) {
        end = box_text_right(&box, end, COLOR_BLUE, "zoom %d", frozen->viewer->zoom) - 1;
    }
    put_readout(&box, MAX_OF(end, 0));
    if (ui->is_touched) {
        put_buttons(ui);
        return;
    }
    box.y += ui->line + ui->gap / 2;
    int column = frozen->view->selector.texture ? -1 : put_attachments(&box, 0);
    struct buttons levels = {0};
    add_levels(&levels, frozen->view);
    for (const struct button *level = levels.items; level < levels.items + levels.count; level++) {
        column = box_choice(&box, column + 1, level->label, level->is_lit, level->spot.command);
    }
    column = MAX_OF(column + 1, box_columns(&box) - channel_columns);
    for (enum channel i = 0; i < CHANNEL_COUNT; i++) {
        column = box_choice(&box, column, channel_letters[i], i == frozen->viewer->channel,
                            (struct command){COMMAND_CHANNEL, .movement = MOVE_TO, .number = i});
    }
}

static void put_card(struct box box, struct rect area, size_t number) {
    struct ui *ui = box.ui;
    const struct draw_view *shown = ui->model->frozen->view;
    const struct texture_card *card = &shown->textures[number - 1];
    bool is_chosen = number == shown->selector.texture;
    struct rect square = {area.x, area.y, area.height, area.height};
    ui_add_button(ui, area, COMMAND_TEXTURE, is_chosen ? 0 : number);
    draw_list_rect(ui->list, square, COLOR_WELL);
    draw_list_image(ui->list, square, card->thumbnail);
    box.area = (struct rect){area.x + square.width + ui->gap, area.y,
                             area.width - square.width - ui->gap, area.height};
    box.y = area.y;
    box_text(&box, 0, is_chosen ? COLOR_AMBER : COLOR_TEXT, "%s", card->name);
    for (size_t i = 0; i < COUNT_OF(card->lines); i++) {
        box_next_line(&box);
        box_text(&box, 0, COLOR_DIM, "%s", card->lines[i]);
    }
}

/* One row is always there, so that the picture keeps its size from draw to draw. */
void panel_textures(struct ui *ui) {
    assert(ui->model->frozen);
    const struct hud_frozen *frozen = ui->model->frozen;
    size_t count = frozen->view->texture_count;
    int row_height = CARD_LINES * ui->line + ui->gap;
    int width = ui_columns_left(ui, SIDE_LEFT) * ui->column;
    int across = MAX_OF(width / (row_height + CARD_TEXT_COLUMNS * ui->column), 1);
    across = MIN_OF(across, MAX_OF((int)count, 1));
    int spare =
        ui->free.height - ui->free.width * ui->list->height / ui->list->width - 2 * ui->padding;
    int rows = MAX_OF(MIN_OF(spare / row_height, ((int)count + across - 1) / across), 1);
    struct box box;
    if (ui_lines_left(ui, SIDE_LEFT) < CARD_LINES + MIN_PICTURE_LINES || width < 2 * row_height ||
        !ui_bottom_bar(ui, width / ui->column, rows * row_height - ui->gap, &box)) {
        return;
    }
    if (count == 0) {
        box_text(&box, 0, COLOR_DIM, no_textures);
    }
    size_t page = (size_t)across * rows;
    size_t first = (MAX_OF(frozen->view->selector.texture, 1U) - 1) / page * page;
    for (int i = 0; i < (int)page && first + i < count; i++) {
        struct rect area = {box.area.x + i % across * (width / across),
                            box.y + i / across * row_height, width / across - ui->gap,
                            row_height - ui->gap};
        put_card(box, area, first + i + 1);
    }
    if (count > page && !ui->is_touched) {
        char text[24];
        text_format(text, sizeof text, "+%zu", count - MIN_OF(page, count - first));
        box_choice(&box, box_columns(&box) - (int)strlen(text), text, true,
                   (struct command){COMMAND_TEXTURE, .movement = MOVE_TO,
                                    .number = (first + page < count ? first + page : 0) + 1});
    }
}

/* As a page: one card under another, in as many parts as they need. */
void panel_texture_list(struct ui *ui) {
    assert(ui->model->frozen);
    int count = (int)ui->model->frozen->view->texture_count;
    int pitch = CARD_LINES * ui->line + ui->gap;
    int on_a_part = MAX_OF((ui_height_left(ui, SIDE_LEFT) + ui->gap) / pitch, 1);
    struct box box;
    if (count == 0 || ui_height_left(ui, SIDE_LEFT) < pitch - ui->gap) {
        ui->left_out += count > 0;
        if (count == 0) {
            ui_side_paragraph(ui, COLOR_DIM, no_textures);
        }
        return;
    }
    int first = ui_choose_part(ui, (count + on_a_part - 1) / on_a_part) * on_a_part;
    int shown = MIN_OF(count - first, on_a_part);
    if (ui_side_panel(ui, SIDE_LEFT, ui_columns_left(ui, SIDE_LEFT), shown * pitch - ui->gap,
                      &box)) {
        for (int i = 0; i < shown; i++) {
            put_card(box,
                     (struct rect){box.area.x, box.y + i * pitch, box.area.width, pitch - ui->gap},
                     (size_t)first + i + 1);
        }
    }
}

void panel_mesh(struct ui *ui) {
    assert(ui->model->frozen);
    const struct image *mesh = &ui->model->frozen->view->mesh;
    int height = ui_lines_left(ui, SIDE_LEFT) * (ui->is_small ? 5 : 2) / 5 * ui->line;
    struct box box;
    if (height < CARD_LINES * ui->line ||
        !ui_bottom_bar(ui, ui_columns_left(ui, SIDE_LEFT), height, &box)) {
        return;
    }
    box_text(&box, 0, COLOR_DIM, mesh->pixels ? "mesh" : "mesh n/a");
    draw_list_image(ui->list, box.area, mesh);
}

static void mark_cursor(struct ui *ui, struct rect room, struct rect picture) {
    const struct hud_frozen *frozen = ui->model->frozen;
    const int *cursor = frozen->viewer->cursor;
    double scale = (double)picture.width / frozen->image_width;
    int size = MAX_OF(number_round(scale), 1);
    int reach = ui->gap * 2;
    int thickness = MAX_OF(ui->column / 5, 1);
    struct rect pixel = {
        picture.x + number_floor(cursor[0] * scale),
        picture.y + number_floor(cursor[1] * (double)picture.height / frozen->image_height), size,
        size};
    struct rect outer = {pixel.x - reach, pixel.y - reach, size + 2 * reach, size + 2 * reach};
    int x = pixel.x + (size - thickness) / 2;
    int y = pixel.y + (size - thickness) / 2;
    const struct rect arms[] = {
        {outer.x, y, reach - 2, thickness},
        {pixel.x + size + 2, y, reach - 2, thickness},
        {x, outer.y, thickness, reach - 2},
        {x, pixel.y + size + 2, thickness, reach - 2},
    };
    draw_list_add_region(ui->list, rect_intersection(outer, room));
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        struct rect rim = {arms[i].x - 1, arms[i].y - 1, arms[i].width + 2, arms[i].height + 2};
        draw_list_rect(ui->list, rect_intersection(rim, rect_intersection(outer, room)),
                       COLOR_PANEL);
        draw_list_rect(ui->list, rect_intersection(arms[i], room), COLOR_TEXT);
    }
}

/* Outside the debugger and the profiler, a window is shown pixel for pixel under the panels. */
void panel_picture(struct ui *ui) {
    assert(ui->model->frozen);
    const struct hud_frozen *frozen = ui->model->frozen;
    const struct viewer *viewer = frozen->viewer;
    struct rect whole = {0, 0, ui->list->width, ui->list->height};
    struct rect room = ui_open_area(ui);
    bool is_debugging = ui->model->view->mode == MODE_DEBUGGER;
    bool is_window = frozen->image_width == whole.width && frozen->image_height == whole.height;
    if (!frozen->image_width) {
        return;
    }
    bool is_stepping = mode_is_for_frozen_frames(ui->model->view->mode);
    if (ui->is_small && is_stepping) {
        /* A page that leaves it no room is easier to read on a plain ground. */
        if (MIN_OF(room.width, room.height) < ui->finger) {
            return;
        }
    } else if ((!is_stepping && (is_window || ui->is_small)) || room.width < whole.width / 4 ||
               room.height < whole.height / 4) {
        room = whole;
    }
    struct rect picture = rect_fit(room, frozen->image_width, frozen->image_height);
    if (is_debugging && viewer->zoom > 1) {
        picture.width *= viewer->zoom;
        picture.height *= viewer->zoom;
        picture.x = room.x + room.width / 2 - number_round(viewer->centre[0] * picture.width);
        picture.y = room.y + room.height / 2 - number_round(viewer->centre[1] * picture.height);
    }
    ui->list->backdrop = picture;
    ui->list->backdrop_room = room;
    if (is_debugging) {
        ui_add_hotspot(ui, (struct hotspot){rect_intersection(room, picture), HOTSPOT_PICTURE,
                                            .picture = picture});
    }
    if (is_debugging && viewer->has_cursor) {
        mark_cursor(ui, room, picture);
    }
}
