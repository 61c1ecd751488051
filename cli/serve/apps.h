/* The board's apps: which there are, how each is doing, and the session of each that is watched. */
#pragma once

#include "base/json.h"
#include "cli/serve/spool.h"

/* An app is known by an id, since a board gives a pid out again. It is never 0. */

/* Takes the relay's list. */
void apps_update(struct cursor list);

/* Asks for the statuses that are due. Unwatched apps are asked only if someone is looking. */
void apps_poll(bool has_viewers);

/* 0 if no running app has that pid. */
uint32_t apps_find(uint64_t pid);

/* 0 unless it is running. */
uint64_t apps_pid(uint32_t id);

/* Streams it from now on, until it ends. NULL if there is no such app, or no room for its session.
 */
struct spool *apps_watch(uint32_t id);

/* Runs `cancel`, which must not wait behind the commands that it cancels. */
void apps_cancel(uint32_t id);

/* The latest answer to `status`. The revision changes with each, and is 0 before the first. */
const struct text *apps_status(uint32_t id, uint64_t *revision);

/* The revision changes when an app comes, ends or meets a problem. */
void apps_write(struct json *json, const char *key);
uint64_t apps_revision(void);
