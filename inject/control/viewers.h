/* The viewers that are connected, so that what one of them began can end when it is gone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For the control thread. Returns the new viewer's id, or 0 if there are too many. */
uint64_t viewers_add(void);
void viewers_remove(uint64_t id);

/* Safe on any thread. */
bool viewers_is_present(uint64_t id);

/* In a forked child. */
void viewers_forget_all(void);
