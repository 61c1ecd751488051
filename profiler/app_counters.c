#include "profiler/app_counters.h"

#include "base/error.h"
#include "base/log.h"
#include "base/number.h"
#include "profiler/recording/format.h"

#include <pthread.h>
#include <string.h>

#define PREFIX_LENGTH (sizeof RECORDING_APP_PREFIX - 1)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct app_counters current;
static char names[MAX_APP_COUNTERS][PREFIX_LENGTH + APP_COUNTER_NAME_SIZE];

static size_t find(const char *name, size_t count) {
    name += text_starts_with(name, RECORDING_APP_PREFIX) ? PREFIX_LENGTH : 0;
    size_t index = 0;
    while (index < count &&
           strncmp(names[index] + PREFIX_LENGTH, name, APP_COUNTER_NAME_SIZE - 1) != 0) {
        index++;
    }
    return index;
}

void app_counters_set(const char *name, double value) {
    static bool has_warned;
    pthread_mutex_lock(&lock);
    size_t index = find(name, current.count);
    if (index == current.count && index < MAX_APP_COUNTERS) {
        text_format(names[current.count++], sizeof names[0], "%s%s",
                    text_starts_with(name, RECORDING_APP_PREFIX) ? "" : RECORDING_APP_PREFIX, name);
    }
    if (index < MAX_APP_COUNTERS) {
        current.values[index] = __builtin_isfinite(value) ? value : UNKNOWN;
    } else if (!has_warned) {
        has_warned = true;
        log_message("the app sets more than %d counters; the rest are left out", MAX_APP_COUNTERS);
    }
    pthread_mutex_unlock(&lock);
}

struct app_counters app_counters_read(void) {
    pthread_mutex_lock(&lock);
    struct app_counters copy = current;
    pthread_mutex_unlock(&lock);
    return copy;
}

const char *app_counter_name(size_t index) {
    return names[index];
}

double app_counters_find(const struct app_counters *counters, const char *name) {
    size_t index = find(name, counters->count);
    return index < counters->count ? counters->values[index] : UNKNOWN;
}
