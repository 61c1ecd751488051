#include "profiler/replay/readings.h"

#include "base/number.h"

void readings_add(struct readings *readings, double ms) {
    if (readings->count < MAX_READINGS) {
        readings->ms[readings->count++] = ms;
    }
}

double readings_median(struct readings readings) {
    return number_median(readings.ms, readings.count);
}

double readings_noise(struct readings readings) {
    return readings.count > 1
               ? number_spread(readings.ms, readings.count, readings_median(readings))
               : UNKNOWN;
}

double readings_margin(struct readings readings) {
    /* Student's t over 1.96, since a few readings say little of their own spread. */
    static const double widening[MAX_READINGS + 1] = {
        UNKNOWN, UNKNOWN, 6.48, 2.20, 1.62, 1.42, 1.31, 1.25, 1.21, 1.18,
    };
    return widening[readings.count] *
           number_margin(readings.ms, readings.count, readings_median(readings));
}
