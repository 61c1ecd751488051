/*
 * Living with an app that repaints only what has changed. It is told a buffer's true age, and the
 * HUD is wiped from that buffer before the app draws, so it does the same work as without vhud.
 */
#pragma once

#include "inject/session/surface.h"

/* What to tell the app in place of the driver's `age`: that, or 0 if the buffer cannot be mended.
 */
unsigned damage_buffer_age(struct surface *surface, unsigned age);

/* Wipes the HUD from the buffer, if that is due. Before any call that touches pixels. */
void damage_repair(struct surface *surface);

/* The app has promised to draw only within a region. Says whether vhud needs all of the surface. */
bool damage_widens_region(struct surface *surface, bool may_draw_hud);

/* Whether the swap must declare the whole surface changed, for the HUD or for its going. */
bool damage_covers_all(const struct surface *surface);

/* Draws the HUD on the frame that is about to be shown. */
void damage_draw_hud(struct surface *surface, const struct overlay_content *content);
void damage_after_swap(struct surface *surface, bool succeeded);

/* vhud has presented, and no buffer holds what the app left in it. */
void damage_spoil_buffers(struct surface *surface);
