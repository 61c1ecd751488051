/* Turns a draw list into pixels in main memory. */
#pragma once

#include "base/image.h"
#include "render/draw_list.h"

/* Blends the list over an image of the list's own size. The backdrop is left out. */
void software_paint(struct image *image, const struct draw_list *list);
