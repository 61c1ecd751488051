/* The session as the HUD shows it, on the surface that is being presented. */
#pragma once

#include "inject/api/surface.h"

void screen_plan(struct frame_plan *plan);

/* Comes first in a present. It reads the surface's size as often as what is shown needs it. */
void screen_update_surface(struct surface *surface);

void screen_draw_running(struct surface *surface);

/* False if the frame cannot be shown. */
bool screen_present_frozen(struct surface *surface);

/* With the HUD, and without it. */
bool screen_read(struct surface *surface, struct image *image, struct error *error);
bool screen_read_target(struct surface *surface, struct image *image, struct error *error);
