/* The help, as a finger gets it: a button for each binding. */
#include "hud/buttons.h"
#include "hud/panels.h"

#include <string.h>

enum {
    BUTTON_COLUMNS = 15,
    MAX_ACROSS = 8,
};

static const char *name_switch(struct button *button, bool is_on) {
    button->is_lit = is_on;
    return is_on ? "on" : "off";
}

/* What the command would change, as it is now. NULL for one that only does something. */
static const char *describe_state(const struct hud_model *model, const struct command *command,
                                  struct button *button) {
    const struct view *view = model->view;
    const struct viewer *viewer = model->frozen ? model->frozen->viewer : NULL;
    switch (command->id) {
    case COMMAND_MODE:
        button->is_lit = (int)view->mode == command->choice;
        return NULL;
    case COMMAND_PANEL:
        return name_switch(button, view_shows(view, command->choice));
    case COMMAND_EXPERIMENT:
        return name_switch(button, model->experiments >> command->choice & 1);
    case COMMAND_BUCKET_BY:
        return name_switch(button, view->criteria >> command->choice & 1);
    case COMMAND_RECORD:
        return name_switch(button, model->is_recording);
    case COMMAND_HIGHLIGHT:
        return name_switch(button, viewer && viewer->highlights);
    case COMMAND_CONSOLE:
        return command->choice == CONSOLE_STOP ? name_switch(button, view->console.is_stopped)
               : command->choice == CONSOLE_EACH_FRAME
                   ? name_switch(button, view->console.clears_each_frame)
                   : NULL;
    case COMMAND_SPEED:
        button->is_lit = model->clock;
        return model->clock ? model->clock : "normal";
    case COMMAND_SORT:
        return choices_name(&call_order_choices, view->call_order);
    case COMMAND_CHANNEL:
        return viewer ? channel_names[viewer->channel] : NULL;
    default:
        return NULL;
    }
}

static struct button button_for(const struct hud_model *model, const struct binding *binding) {
    struct button button = {
        .spot = {.kind = HOTSPOT_COMMAND,
                 .command = {COMMAND_PAGE, PAGE_CHOOSE, .number = (uint64_t)(binding - bindings)}}};
    text_format(button.label, sizeof button.label, "%s", binding_label(binding).text);
    command_list commands = {0};
    if (command_list_parse(&commands, binding->commands, "/", &(struct error){0})) {
        button.state = describe_state(model, commands.items, &button);
    }
    command_list_finish(&commands);
    return button;
}

/* The bar has some actions at all times, and a second key needs no second button. */
static bool needs_button(const struct binding *binding) {
    for (const struct binding *earlier = bindings; earlier < binding; earlier++) {
        if (strcmp(earlier->commands, binding->commands) == 0) {
            return false;
        }
    }
    return !(binding->flags & BINDING_ON_BAR);
}

void panel_menu(struct ui *ui) {
    const struct binding *listed[BINDINGS_MAX_ACTIONS + BINDINGS_MAX_SCRIPTS];
    int available = help_list_bindings(ui, listed);
    int count = 0;
    for (int i = 0; i < available; i++) {
        listed[count] = listed[i];
        count += needs_button(listed[i]);
    }
    int columns = ui_columns_left(ui, SIDE_LEFT);
    int across = CLAMP(columns / (BUTTON_COLUMNS + 1), 1, MAX_ACROSS);
    int rows = MIN_OF(ui_height_left(ui, SIDE_LEFT) / ui->finger, (count + across - 1) / across);
    if (rows < 1) {
        return;
    }
    int on_a_part = across * rows;
    int first = ui_choose_part(ui, (count + on_a_part - 1) / on_a_part) * on_a_part;
    struct box box;
    columns = ui->is_small ? columns : MIN_OF(columns, across * (BUTTON_COLUMNS + 3));
    if (!ui_bottom_bar(ui, columns, rows * ui->finger, &box)) {
        return;
    }
    int width = box.area.width / across;
    for (int i = 0; i < on_a_part && first + i < count; i++) {
        struct button button = button_for(ui->model, listed[first + i]);
        ui_button(ui,
                  (struct rect){box.area.x + i % across * width, box.y + i / across * ui->finger,
                                width, ui->finger},
                  &button);
    }
}
