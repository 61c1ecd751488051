/* Pixels of any kind as a person can look at them. */
#pragma once

#include "base/image.h"
#include "base/pixels.h"
#include "frame_debugger/draw_view.h"

/* Colours are clamped. Depths and stencil values are stretched into greys. */
bool picture_make(struct image *picture, const struct pixels *pixels, enum channel channel);

/* At most `side` pixels each way. It shows the alpha where that is all there is to see. */
bool picture_make_thumbnail(struct image *thumbnail, const struct pixels *pixels, int side);

/* Paints orange wherever the outline's alpha is set. */
void picture_paint_outline(struct image *picture, const struct image *outline, int thickness);

/* "255 0 0 255". */
void picture_format_value(const struct pixel_value *value, char *text, size_t size);

/* 0xRRGGBBAA, and opaque. */
uint32_t picture_color_of(const struct pixel_value *value);
