/* The commands that wait their turn, from keys, the script and requests alike. */
#pragma once

#include "inject/session/state.h"

/* Adds what --at and --frames have for the frame that now begins. */
void queue_add_scheduled(struct session *session);
void queue_drop_scheduled(struct session *session);

void queue_add_request(struct session *session, struct request *request);

/* Adds the keys that have been pressed. */
void queue_add_keys(struct session *session);

/* These add what the person at the HUD asked for. */
void queue_add_binding(struct session *session, const struct binding *binding);
void queue_add_command(struct session *session, struct command command);

/* NULL when it is empty. */
const struct queued *queue_peek(const struct session *session);
struct queued queue_pop(struct session *session);

/* Drops what follows in a batch and counts on a freeze or a profile that did not happen. */
void queue_drop_dependents(struct session *session, uint64_t batch);

bool queue_needs_recording(const struct session *session);

/* Whether a key asks for the app to run again. */
bool queue_has_resuming_key(const struct session *session);
