/* A picture of the mesh of the draw that a replay has reached. */
#pragma once

#include "base/image.h"
#include "frame_debugger/gl/frame.h"

/* Leaves the image empty where the vertices cannot be known, as in a display list. */
void mesh_draw(struct image *image, const struct frame *frame, const struct frame_event *event);
