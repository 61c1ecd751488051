/* A freeze or a pause that a viewer began lasts only as long as that viewer is there. */
#pragma once

#include <stdint.h>

/* Before a freeze begins, and after the speed is set. `viewer` is 0 for anyone else. */
void lease_note_freeze(uint64_t viewer);
void lease_note_speed(uint64_t viewer, double from, double to);

/* Interrupts the freeze, or ends the pause, of a viewer that is gone. */
void lease_end_expired(void);
