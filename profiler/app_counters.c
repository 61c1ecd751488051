#include "profiler/app_counters.h"

#include "base/log.h"
#include "profiler/counter_source.h"

#include <pthread.h>
#include <string.h>

#define PREFIX_LENGTH (sizeof COUNTER_APP_PREFIX - 1)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct app_counter {
    struct app_counter_name name;
    struct counter counter;
    enum counter_id id;
    double value;
} counters[MAX_APP_COUNTERS];
static size_t count;

static void sample_counters(struct sample *sample, const struct counter_request *request) {
    (void)request;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++) {
        sample_set(sample, counters[i].id, counters[i].value);
    }
    pthread_mutex_unlock(&lock);
}

static const struct counter_source source = {
    .name = "app",
    .sample = sample_counters,
};

struct app_counter_name app_counter_name(const char *name) {
    struct app_counter_name full = {COUNTER_APP_PREFIX};
    name += text_starts_with(name, COUNTER_APP_PREFIX) ? PREFIX_LENGTH : 0;
    memcpy(full.text + PREFIX_LENGTH, name, strnlen(name, sizeof full.text - 1 - PREFIX_LENGTH));
    return full;
}

/* NULL past the limit. */
static struct app_counter *find_or_add(const struct app_counter_name *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(counters[i].name.text, name->text) == 0) {
            return &counters[i];
        }
    }
    if (count == MAX_APP_COUNTERS) {
        return NULL;
    }
    struct app_counter *added = &counters[count++];
    added->name = *name;
    added->counter = (struct counter){added->name.text, added->name.text, .is_from_app = true};
    added->id = counter_register(&added->counter);
    counter_source_add(&source);
    return added;
}

void app_counters_set(const char *name, double value) {
    static bool has_warned;
    struct app_counter_name full = app_counter_name(name);
    pthread_mutex_lock(&lock);
    struct app_counter *counter = find_or_add(&full);
    if (counter) {
        counter->value = __builtin_isfinite(value) ? value : UNKNOWN;
    } else if (!has_warned) {
        has_warned = true;
        log_message("the app sets more than %d counters; the rest are left out", MAX_APP_COUNTERS);
    }
    pthread_mutex_unlock(&lock);
}
