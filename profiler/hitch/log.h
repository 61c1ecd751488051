/* The latest hitches of all surfaces. The session's lock guards it. */
#pragma once

#include "profiler/hitch/slow_frame.h"

/* `is_new` is false where only the verdict has changed. */
typedef void hitch_visitor(const struct slow_frame *frame, bool is_new, void *data);

/* Takes in the frames whose analysis has ended, and visits what has changed. `visit` may be NULL.
 */
void hitch_log_update(hitch_visitor *visit, void *data);

/* Waits a while for the frames that are still being analysed. */
void hitch_log_wait(void);

/* The GPU took that much longer over a frame than usual, and not for want of work. */
void hitch_log_note_gpu(unsigned surface, uint64_t frame, double excess_ms);

/* 0 is the newest. NULL past the oldest. It lasts until the next update. */
const struct slow_frame *hitch_log_get(size_t age);
