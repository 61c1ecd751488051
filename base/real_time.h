/* Real time. The app's clock stands still during a freeze; this one never does. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* clock_gettime as it would be without vhud. */
int real_time_read(clockid_t clock, struct timespec *time);

int64_t real_time_ns(void);

static inline double ns_to_ms(int64_t ns) {
    return (double)ns / (double)NS_PER_MS;
}
