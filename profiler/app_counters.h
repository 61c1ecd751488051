/* The counters that the app sets through vhud.h. Open to any thread. */
#pragma once

#include <stddef.h>

enum {
    MAX_APP_COUNTERS = 32,
    APP_COUNTER_NAME_SIZE = 64,
};

struct app_counters {
    size_t count;
    double values[MAX_APP_COUNTERS];
};

/* A value holds until the next. A new name past the most is reported, once, and left out. */
void app_counters_set(const char *name, double value);
struct app_counters app_counters_read(void);

/* With its prefix. It never changes. */
const char *app_counter_name(size_t index);

/* By its name, with or without the prefix; UNKNOWN if there is none. */
double app_counters_find(const struct app_counters *counters, const char *name);
