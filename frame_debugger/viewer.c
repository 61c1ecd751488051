#include "frame_debugger/viewer.h"

#include "base/number.h"
#include "frame_debugger/picture.h"

#include <assert.h>

void viewer_show_texture(struct viewer *viewer, size_t number) {
    viewer->selector = (struct image_selector){viewer->selector.attachment, number};
    viewer->zoom = 1;
    viewer->has_cursor = false;
}

static int size_along(const struct pixels *pixels, size_t axis) {
    assert(pixels->data);
    return axis ? pixels->height : pixels->width;
}

/* Of the pixel's centre, from 0 to 1. */
static double position_of(const struct pixels *pixels, const int *pixel, size_t axis) {
    return MIN_OF((pixel[axis] + 0.5) / size_along(pixels, axis), 1);
}

void viewer_zoom(struct viewer *viewer, const struct pixels *pixels, int zoom, const int *fixed) {
    assert(zoom >= 1);
    for (size_t axis = 0; axis < 2; axis++) {
        double *centre = &viewer->centre[axis];
        *centre = viewer->zoom > 1 ? *centre : 0.5;
        if (fixed) {
            double anchor = position_of(pixels, fixed, axis);
            *centre = anchor + (*centre - anchor) * viewer->zoom / zoom;
        } else if (viewer->has_cursor) {
            *centre = position_of(pixels, viewer->cursor, axis);
        }
    }
    viewer->zoom = zoom;
}

bool viewer_set_cursor(struct viewer *viewer, const struct pixels *pixels, int x, int y,
                       struct error *error) {
    if (x >= pixels->width || y >= pixels->height) {
        return FAIL(error, "there is no pixel %d %d; the image is %d×%d", x, y, pixels->width,
                    pixels->height);
    }
    viewer->cursor[0] = x;
    viewer->cursor[1] = y;
    viewer->has_cursor = true;
    return true;
}

void viewer_move_cursor(struct viewer *viewer, const struct pixels *pixels, int x_steps,
                        int y_steps) {
    const int steps_across_view = 64;
    const int steps[2] = {x_steps, y_steps};
    for (size_t axis = 0; axis < 2; axis++) {
        int size = size_along(pixels, axis);
        int middle = number_floor(size * (viewer->zoom > 1 ? viewer->centre[axis] : 0.5));
        int from = viewer->has_cursor ? viewer->cursor[axis] : middle;
        int step = MAX_OF(size / (steps_across_view * viewer->zoom), 1);
        viewer->cursor[axis] = CLAMP(from + steps[axis] * step, 0, size - 1);
    }
    viewer->has_cursor = true;
}

void viewer_centre_on_cursor(struct viewer *viewer, const struct pixels *pixels) {
    for (size_t axis = 0; axis < 2; axis++) {
        viewer->centre[axis] = position_of(pixels, viewer->cursor, axis);
    }
}

struct pixel_readout viewer_read_out(const struct pixels *pixels, int x, int y) {
    if (!pixels->data || x < 0 || x >= pixels->width || y < 0 || y >= pixels->height) {
        return (struct pixel_readout){0};
    }
    struct pixel_value value =
        pixels_value(pixels, (size_t)(pixels->height - 1 - y) * pixels->width + x);
    struct pixel_readout readout = {true, x, y, .swatch = picture_color_of(&value)};
    picture_format_value(&value, readout.value, sizeof readout.value);
    text_format_more(readout.value, sizeof readout.value, "%s",
                     pixels->is_rounded ? " (as 8 bits)" : "");
    return readout;
}
