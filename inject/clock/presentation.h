/* The compositor's wp_presentation timestamps, moved to the app's clock. */
#pragma once

#include <stdint.h>

/* The first three arguments of a `presented` event that goes to the code at `receiver`. */
void presentation_shift(uint32_t seconds_high, uint32_t *seconds_low, uint32_t *nanoseconds,
                        const void *receiver);
