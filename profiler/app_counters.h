/* The source of the counters that the app sets through vhud.h. Safe on any thread. */
#pragma once

#include "profiler/counters.h"

enum {
    MAX_APP_COUNTERS = 32
};

/* A value holds until the next. A new name past the limit is reported, once, and left out. */
void app_counters_set(const char *name, double value);

/* The name that the registry has for it: with the prefix, and cut to length. */
struct app_counter_name {
    char text[sizeof COUNTER_APP_PREFIX + 63];
};

struct app_counter_name app_counter_name(const char *name);
