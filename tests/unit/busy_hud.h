/* Models for the HUD in which every list is long, every name wide and every figure large. */
#pragma once

#include "hud/hud.h"

struct hud_model busy_model(const struct view *view, const struct hud_style *style);

const struct hud_frozen *busy_frozen_frame(enum inspector inspector, size_t texture);

/* Of that frame, with a what-if for the bucket of its first draw. The caller destroys it. */
struct profile *busy_profile(void);
