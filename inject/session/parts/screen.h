/* The session as the HUD shows it, on the surface that is being presented. */
#pragma once

#include "inject/api/surface.h"

void screen_plan(struct frame_plan *plan);

/* Comes first in a present. It reads the surface's size as often as what is shown needs it. */
void screen_update_surface(struct surface *surface);

void screen_draw_running(struct surface *surface);

/* False if the frame cannot be shown. */
bool screen_present_frozen(struct surface *surface);

/*
 * On a thread of vhud's, for an idle app: shows the HUD as it is now, over the surface's last
 * frame. False, once for each change, if that leaves something for a new frame to show.
 */
bool screen_show_idle(struct surface *surface);

/* Likewise: whether the latest frame can stand for the next one in a picture. */
bool screen_has_last_frame(void);

/* With the HUD, and without it. With no surface, they take that frame. */
bool screen_read(struct surface *surface, struct image *image, struct error *error);
bool screen_read_target(struct surface *surface, struct image *image, struct error *error);
