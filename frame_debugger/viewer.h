/* How a person has set the debugger up. Pixels count from the top left. */
#pragma once

#include "base/pixels.h"
#include "frame_debugger/draw_view.h"

struct viewer {
    enum inspector inspector;
    size_t rows[INSPECTOR_COUNT]; /* the first in sight, or the entry that is chosen */
    struct image_selector selector;
    enum channel channel;
    bool highlights;
    int zoom;         /* 1 fits the picture in */
    double centre[2]; /* from 0 to 1 */
    bool has_cursor;
    int cursor[2];
};

/* From 1; 0 goes back to the draw's target. */
void viewer_show_texture(struct viewer *viewer, size_t number);

/* Each of these takes the pixels that are on show. */

/* The pixel `fixed` keeps its position on the screen. If that is NULL, the cursor is centred. */
void viewer_zoom(struct viewer *viewer, const struct pixels *pixels, int zoom, const int *fixed);

/* Fails for a pixel outside the image. */
bool viewer_set_cursor(struct viewer *viewer, const struct pixels *pixels, int x, int y,
                       struct error *error);

/* A step is about a pixel of the screen or more, so that a held key gets somewhere. */
void viewer_move_cursor(struct viewer *viewer, const struct pixels *pixels, int x_steps,
                        int y_steps);
void viewer_centre_on_cursor(struct viewer *viewer, const struct pixels *pixels);

/* One pixel's value, as text. */
struct pixel_readout {
    bool is_there;
    int x;
    int y;
    char value[96];
    uint32_t swatch; /* 0xRRGGBBAA */
};

/* Zeroed for a pixel outside the image. */
struct pixel_readout viewer_read_out(const struct pixels *pixels, int x, int y);
