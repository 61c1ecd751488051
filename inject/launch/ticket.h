/*
 * One launch may start many processes that render. The launcher leaves a ticket, an empty file, and
 * the first to present a frame takes it. Only that one writes files under the names that were
 * given.
 */
#pragma once

#include <stdbool.h>

/* Where no ticket can be left, every renderer counts as the first. */
void ticket_issue(void);

/* Whether this process is the first to ask. */
bool ticket_take(void);

/* In the process that was launched, as it ends: whether nothing has rendered and nothing still can.
 */
bool ticket_expire(void);
