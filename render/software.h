/* Turns a draw list into pixels in main memory. */
#pragma once

#include "base/image.h"
#include "render/draw_list.h"

/* Blends the list over an image of the list's own size. The backdrop is left out. */
void software_paint(struct image *image, const struct draw_list *list);

/* The same for an image that starts at that pixel of the list, whose images are left out too. */
void software_paint_part(struct image *image, int left, int top, const struct draw_list *list);
