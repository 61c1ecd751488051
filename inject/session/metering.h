/* The meter's part in a frame, in this order. All but the second need the session's lock. */
#pragma once

#include "inject/session/state.h"

void metering_begin_frame(const struct session *session, struct surface *surface);
void metering_begin_present(struct surface *surface);

/* Once the frame is in the history, and before the HUD is drawn. */
void metering_close_frame(struct surface *surface);
void metering_begin_swap(struct surface *surface);

/* Forgets what was drawn during the swap, by an overlay below vhud. It needs no lock. */
void metering_end_swap(void);

/* Once the frame has its time. `elapsed_ms` is UNKNOWN if vhud held it up, and not just slowed it.
 */
void metering_end_frame(struct surface *surface, uint64_t frame, double elapsed_ms);

/* Before another context is made current. */
void metering_leave_context(void);

/* As the session ends. The second is for each context that is still in use. */
void metering_stop(void);
void metering_drop_frame(void);
