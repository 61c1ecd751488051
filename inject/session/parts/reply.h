/* Telling whoever gave a command how it went. Each command gets one reply. */
#pragma once

#include "frame_debugger/summary.h"
#include "inject/session/parts/queue.h"
#include "profiler/recording/writer.h"

/* `path` is the file that it wrote, or NULL. */
/* For a command that froze the frame for itself alone, before its success. */
void reply_add_caveats(const struct queued *queued, const struct frame_summary *summary);

void reply_success(const struct queued *queued, const char *path);
void reply_failure(const struct queued *queued, const char *why);

/* For a command that is over once a writer has finished its file. Zeroed without memory. */
struct writer_listener reply_when_written(const struct queued *queued, const char *path);
void reply_cancel_listener(struct writer_listener listener);

/* Shows on the HUD what the writers' threads have replied since the last call. */
void reply_show_late(void);
