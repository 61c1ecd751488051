/* The session's side of `vhud ctl` and of the app's own commands. All need the session's lock. */
#pragma once

#include "inject/session/state.h"

/* Puts the requests that have come in the queue. */
void remote_take_requests(struct session *session);

void remote_publish_frame(const struct surface *surface, uint64_t frame, bool is_presented);
void remote_publish_standing(struct session *session);

/* From another thread, for an app that presents no frames. Says whether it is time to quit. */
bool remote_attend(struct session *session);
