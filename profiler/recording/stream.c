#include "profiler/recording/stream.h"

#include "base/number.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_PENDING_BYTES = 2 << 20 /* besides the largest batch, such as the flight recorder's */
};

/* Held only to copy, since the render thread takes it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stream {
    bool has_reader;
    bool has_recorder;
    bool has_begun;
    struct text pending;
    size_t largest_batch;
} streams[MAX_STREAMS];
static atomic_bool has_request;

int stream_request(void) {
    pthread_mutex_lock(&lock);
    int slot = MAX_STREAMS - 1;
    while (slot >= 0 && (streams[slot].has_reader || streams[slot].has_recorder)) {
        slot--;
    }
    if (slot >= 0) {
        streams[slot] = (struct stream){.has_reader = true};
        has_request = true;
    }
    pthread_mutex_unlock(&lock);
    return slot;
}

bool stream_read(int slot, struct text *entries) {
    struct stream *stream = &streams[slot];
    pthread_mutex_lock(&lock);
    struct text empty = *entries;
    *entries = stream->pending;
    stream->pending = empty;
    stream->largest_batch = 0;
    bool goes_on = stream->has_recorder || !stream->has_begun;
    pthread_mutex_unlock(&lock);
    return goes_on;
}

void stream_release(int slot) {
    pthread_mutex_lock(&lock);
    streams[slot].has_reader = false;
    text_finish(&streams[slot].pending);
    pthread_mutex_unlock(&lock);
}

int stream_begin_next(void) {
    if (!has_request) {
        return -1;
    }
    pthread_mutex_lock(&lock);
    int slot = MAX_STREAMS - 1;
    while (slot >= 0 && (!streams[slot].has_reader || streams[slot].has_begun)) {
        slot--;
    }
    if (slot >= 0) {
        streams[slot].has_begun = true;
        streams[slot].has_recorder = true;
    }
    has_request = slot >= 0;
    pthread_mutex_unlock(&lock);
    return slot;
}

bool stream_add(int slot, const struct text *entries) {
    struct stream *stream = &streams[slot];
    struct text *pending = &stream->pending;
    pthread_mutex_lock(&lock);
    bool is_added = stream->has_reader && !entries->failed &&
                    pending->length < MAX_PENDING_BYTES + stream->largest_batch;
    if (is_added) {
        stream->largest_batch = MAX_OF(stream->largest_batch, entries->length);
        text_append_bytes(pending, text_string(entries), entries->length);
        is_added = !pending->failed;
    }
    stream->has_recorder = is_added;
    pthread_mutex_unlock(&lock);
    return is_added;
}

void stream_forget_all(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (size_t slot = 0; slot < MAX_STREAMS; slot++) {
        streams[slot] = (struct stream){0};
    }
}
