#include "profiler/live/probe_result.h"

#include "base/number.h"

#include <string.h>

/* A draw that was picked by its own time stands for no more than its stratum. */
double probe_result_units(const struct probe_result *result, double *units) {
    const struct probe_order *order = &result->order;
    memcpy(units, result->units, sizeof result->units);
    if (result->real_ms > 0) {
        units_fit_pixels(units, result->real_ms);
    }
    units_count_setup_as_vertex(units, result->setup_share);
    return number_known(order->weighed_ms) ? MAX_OF(order->weighed_ms, units_sum(units))
                                           : order->expected_ms;
}
