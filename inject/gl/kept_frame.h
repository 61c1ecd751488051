/*
 * A copy of the app's frame without the HUD, for when no other frame follows. It is made on the
 * GPU, in vhud's own context, so reading it needs neither the app's context nor its surface.
 */
#pragma once

#include "inject/api/surface.h"

/* These are as in surface_ops. */
bool kept_frame_copy(struct surface *base);
void kept_frame_release(struct surface *base);
bool kept_frame_read(struct surface *base, struct image *image);
bool kept_frame_show(struct surface *base, const struct window_picture *picture);
void kept_frame_leave_window(struct surface *base);

/* First in a present: takes the picture away that was shown since the last one. */
void kept_frame_withdraw(struct surface *base);
