/* Running a diagnosis on the app's frames. The command stays first in the queue until it ends. */
#pragma once

#include "inject/session/state.h"

/* At the end of a frame, for a `diagnose` that is next. Starts it, and says whether it must wait.
 */
bool diagnosing_holds_queue(struct session *session);

static inline bool diagnosing_is_on(const struct session *session) {
    return session->diagnosing.diagnosis != NULL;
}

/* As the session ends. */
void diagnosing_abandon(struct session *session);

/* For each frame, in this order. vhud's own work lies between the first two. */
void diagnosing_end_drawing(struct session *session, const struct surface *surface);
void diagnosing_begin_present(struct session *session, const struct surface *surface);
void diagnosing_end_present(struct session *session, struct surface *surface);
void diagnosing_begin_frame(struct session *session, const struct surface *surface);
