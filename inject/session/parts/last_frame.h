/*
 * Each surface's last frame, for an app that draws only on change. No frame says that it is the
 * last, so all are copied for a while after the app starts and after each time that it was idle.
 */
#pragma once

#include "inject/api/surface.h"

/* First in a present. Says whether the frame is to be copied, which needs its exact size. */
bool last_frame_plan(struct surface *surface);

/* In a present: before the HUD is drawn, and after. `hud` is NULL if none was. */
void last_frame_keep(struct surface *surface);
void last_frame_note_hud(struct surface *surface, const struct draw_list *hud);

/* On the same thread, once the driver has the frame. */
void last_frame_note_presented(void);

/* The surfaces that have presented, latest first; NULL past the end. */
struct surface *last_frame_surface(size_t index);

/* The rest are for a thread of vhud's, and for those surfaces. */

/* Whether its pixels can be had. */
bool last_frame_is_at_hand(struct surface *surface);

/* A copy of them, under the HUD unless that is NULL. */
bool last_frame_paint(struct surface *surface, const struct draw_list *hud, struct image *image);

/* Whether the HUD's state has changed since the window last showed it, or last could not. */
bool last_frame_take_change(struct surface *surface);

/* Shows it with another HUD. False if that takes a new frame. */
bool last_frame_show(struct surface *surface, const struct draw_list *hud);

void last_frame_forget(struct surface *surface);

/* In a forked child. It only stores. */
void last_frame_forget_all(void);
