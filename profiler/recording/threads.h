/* What each of the app's threads does in a frame: its calls in each context, and its scopes. */
#pragma once

#include "profiler/recording/entries.h"

enum {
    THREAD_MAX_SCOPES = 256, /* in a frame */
    THREAD_MAX_DEPTH = 16,   /* of each kind */
    THREAD_MAX_CONTEXTS = 8, /* in a frame */
    MAX_THREADS = 256,
};

/* Each kind nests within itself, and the two may cross. */
enum scope_kind {
    SCOPE_OF_CPU,
    SCOPE_OF_GL,
    SCOPE_KINDS,
};

/* These are for the calling thread. 0 stands for no context. */
void threads_note_context(unsigned number);
void threads_begin_scope(enum scope_kind kind, const char *name, int length);
void threads_end_scope(enum scope_kind kind);

/* Forgets the calls that it has made since the last frame was written. */
void threads_discard_calls(void);

/* Writes what all have done since the last time. Scopes that are still open wait until they end. */
void threads_write(struct entries *entries, uint64_t frame, int64_t end_ns, bool knows_cpu);
