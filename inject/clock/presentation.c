#include "inject/clock/presentation.h"

#include "inject/clock/virtual_time.h"

void presentation_shift(uint32_t seconds_high, uint32_t *seconds_low, uint32_t *nanoseconds,
                        const void *receiver) {
    if (!virtual_time_is_active() || seconds_high || !virtual_time_applies_to(receiver)) {
        return;
    }
    int64_t ns = virtual_time_shift_timestamp_ns(*seconds_low * NS_PER_SECOND + *nanoseconds);
    *seconds_low = (uint32_t)(ns / NS_PER_SECOND);
    *nanoseconds = (uint32_t)(ns % NS_PER_SECOND);
}
