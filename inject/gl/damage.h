/*
 * Living with an app that repaints only what has changed. The HUD is wiped from a buffer before the
 * app uses it again, so that the app does the same work as without vhud. Where it cannot be wiped
 * exactly, the app is told that the buffer's contents are lost, or else the HUD is not drawn.
 */
#pragma once

#include "inject/gl/surface.h"

/* Whether the HUD is to be drawn on the frames that begin from now on. */
void damage_expect_hud(bool is_expected);

/* Whether the app may draw over, or read, what an earlier frame left. */
bool damage_keeps_pixels(const struct gl_surface *surface);

/* What to tell the app in place of the driver's `age`: that, or 0. */
unsigned damage_buffer_age(struct gl_surface *surface, unsigned age);

/* Wipes the HUD from the buffer, if that is due. Before any call that touches pixels. */
void damage_repair(struct gl_surface *surface);

/* A clear of the whole of a single-buffered window saves the wipe, which would show as flicker. */
void damage_before_clear(struct gl_surface *surface, GLbitfield mask);

enum damage_region {
    DAMAGE_REGION_AS_GIVEN,
    DAMAGE_REGION_WHOLE,
    DAMAGE_REGION_UNSET, /* vhud has drawn, so setting one would make all pixels undefined */
};

/* The app promises to draw only within a region. Says what the driver is to be told. */
enum damage_region damage_choose_region(struct gl_surface *surface, bool is_narrow);

/* Refuses a freeze that would draw outside a narrow region. */
void damage_before_swap(struct gl_surface *surface);

/* Whether the swap must declare the whole surface changed, for the HUD or for its going. */
bool damage_covers_all(const struct gl_surface *surface);

/* The HUD goes on the frame that is about to be shown. */
bool damage_can_draw_hud(const struct gl_surface *surface);
void damage_draw_hud(struct gl_surface *surface, const struct hud_layer *hud);
void damage_after_swap(struct gl_surface *surface, bool succeeded);

/* At a present: vhud has drawn over the frame before it, while that was on show. */
void damage_invalidate_front(struct gl_surface *surface);

/* vhud has presented, and no buffer holds what the app left in it. */
void damage_invalidate_buffers(struct gl_surface *surface);
