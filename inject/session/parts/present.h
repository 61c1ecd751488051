/* How many frames there have been, and which surface is being presented. */
#pragma once

#include "inject/api/surface.h"

/* Before the first present, the API that the app first made a context with. */
void present_set_api(const struct api_ops *api);

/* That of the latest present; NULL before the session starts. */
const struct api_ops *present_api(void);

/* Around the work that comes before the driver's present. */
void present_enter(struct surface *surface);
void present_leave(void);

/* NULL outside that work. */
struct surface *present_surface(void);

/* Gives a surface its number, unless it has one. */
void present_number_surface(struct surface *surface);

/* Counts the frame, once the driver has it. Returns its number. */
uint64_t present_count_frame(void);
uint64_t present_frame_count(void);

/* Of the frame that the app is drawing or presenting. */
static inline uint64_t present_frame_number(void) {
    return present_frame_count() + 1;
}
