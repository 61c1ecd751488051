/* Buttons for a finger, in rows that wrap. */
#pragma once

#include "hud/widgets.h"

struct button {
    char label[32];
    struct hotspot spot; /* its area is filled in */
    bool is_lit;
    color mark;        /* of a dot in its corner; 0 for none */
    const char *state; /* a second line; NULL for none */
};

struct buttons {
    struct button items[14];
    int count;
};

struct button *buttons_add(struct buttons *buttons, const char *label, struct command command);

/* It presses the action's key. */
struct button *buttons_add_action(struct buttons *buttons, const char *label, const char *action);

/* One under another. */
int buttons_least_width(const struct ui *ui, const struct buttons *buttons);

/* In one row, with room to spare around each label. */
int buttons_ample_width(const struct ui *ui, const struct buttons *buttons);
int buttons_height(const struct ui *ui, const struct buttons *buttons, int width);

/* From the box's current line down, and across all of it. */
void box_buttons(struct box *box, const struct buttons *buttons);

/* Likewise in an area that is on no panel, unless it is empty. */
void ui_buttons(struct ui *ui, struct rect area, const struct buttons *buttons);

void ui_button(struct ui *ui, struct rect area, const struct button *button);
