#include "profiler/counter_source.h"

#include "base/log.h"

#include <assert.h>
#include <pthread.h>

enum {
    MAX_SOURCES = 16
};

/* Only adding takes the lock. A frame sees a source once the count covers it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct counter_source *sources[MAX_SOURCES];
static atomic_size_t source_count;

void counter_source_add(const struct counter_source *source) {
    assert(source->name && source->sample);
    pthread_mutex_lock(&lock);
    size_t index = 0;
    while (index < source_count && sources[index] != source) {
        index++;
    }
    assert(index < MAX_SOURCES);
    if (index == source_count && index < MAX_SOURCES) {
        if (source->start) {
            source->start();
        }
        sources[index] = source;
        source_count++;
        log_debug(LOG_VHUD, "the counter source '%s' is added", source->name);
    }
    pthread_mutex_unlock(&lock);
}

void counter_sources_sample(struct sample *sample, const struct counter_request *request) {
    size_t count = source_count;
    for (size_t i = 0; i < count; i++) {
        sources[i]->sample(sample, request);
    }
}
