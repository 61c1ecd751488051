/* Telling whoever gave a command how it went. Each command is told of once. */
#pragma once

#include "inject/session/state.h"

/* `path` is the file that it wrote, or NULL. */
void reply_success(struct session *session, const struct queued *queued, const char *path);
void reply_failure(struct session *session, const struct queued *queued, const char *why);

/* For a command that is over once a writer has finished its file. */
struct writer_listener reply_when_written(const struct queued *queued, const char *path);
void reply_cancel_listener(struct writer_listener listener);

/* Takes note of what has failed since, on the writers' threads. */
void reply_catch_up(struct session *session);
