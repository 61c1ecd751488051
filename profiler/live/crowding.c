#include "profiler/live/crowding.h"

#include "base/number.h"

/* A reading in which the issuing takes much of the time says little of the shading's pace. */
double crowding_best_pace(const struct crowded_reading *readings, size_t count) {
    const double max_issuing_share = 0.125;
    double best = 0;
    for (const struct crowded_reading *reading = readings; reading < readings + count; reading++) {
        if (reading->shading_ms > 0 && reading->issuing_ms < max_issuing_share * reading->ms) {
            double pace = reading->ms / reading->shading_ms;
            best = best > 0 ? MIN_OF(best, pace) : pace;
        }
    }
    return best;
}

double crowding_undo(struct crowded_reading reading, double pace, double floor_ms) {
    if (!(pace > 0 && reading.shading_ms > 0)) {
        return reading.ms;
    }
    return MIN_OF(reading.ms, floor_ms + reading.issuing_ms + pace * reading.shading_ms);
}
