/* The HUD of one surface as a draw list, with the areas that react to the pointer. */
#pragma once

#include "hud/hud.h"

struct overlay;

/* NULL without memory. */
struct overlay *overlay_create(void);
void overlay_destroy(struct overlay *overlay);

/* Whether the list is too old, or was built for another size or another state of the HUD. */
bool overlay_is_stale(const struct overlay *overlay, int width, int height);

/* Whether the state of the HUD has changed since the last call. */
bool overlay_take_change(struct overlay *overlay);

/* Fails where no font can be had. */
bool overlay_build(struct overlay *overlay, const struct hud_model *model, int width, int height,
                   struct error *error);

/* The serial changes with each build. */
const struct draw_list *overlay_list(const struct overlay *overlay);
uint64_t overlay_serial(const struct overlay *overlay);

/* While the HUD is hidden, nothing reacts to the pointer. */
void overlay_hide(struct overlay *overlay);

/* `kinds` has a bit for each kind of hotspot that counts. NULL for none. */
const struct hotspot *overlay_hotspot_at(const struct overlay *overlay, struct hud_pointer at,
                                         unsigned kinds);

void overlay_move_pointer(struct overlay *overlay, struct hud_pointer to);
struct hud_pointer overlay_pointer(const struct overlay *overlay);
