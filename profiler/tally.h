/* Counting draws as the app makes them, with no lock. */
#pragma once

#include "base/number.h"
#include "base/symbol.h"

enum {
    BATCH_BIN_TRIANGLES = 100,
    BATCH_BINS = 11, /* the last takes all that overflow */
};

enum tally_index {
    TALLY_BATCHES, /* draws, in bins by their triangles */
    TALLY_UNSIZED_DRAWS = TALLY_BATCHES + BATCH_BINS,
    TALLY_TRIANGLES,
    TALLY_COUNT,
};

struct tally {
    uint64_t counts[TALLY_COUNT];
};

/* Written by one thread, and read by whichever presents. */
struct thread_tally {
    _Atomic uint64_t counts[TALLY_COUNT];
};

extern THREAD_LOCAL struct thread_tally *tally_of_thread;
struct thread_tally *tally_register_thread(void);

static inline void tally_add(enum tally_index index, uint64_t amount) {
    struct thread_tally *tally = tally_of_thread ? tally_of_thread : tally_register_thread();
    uint64_t sum = atomic_load_explicit(&tally->counts[index], memory_order_relaxed) + amount;
    atomic_store_explicit(&tally->counts[index], sum, memory_order_relaxed);
}

/* `triangles` is negative when only the GPU knows. */
static inline void tally_add_draw(int64_t triangles) {
    if (triangles < 0) {
        tally_add(TALLY_UNSIZED_DRAWS, 1);
        return;
    }
    tally_add(TALLY_BATCHES + MIN_OF(triangles / BATCH_BIN_TRIANGLES, BATCH_BINS - 1), 1);
    tally_add(TALLY_TRIANGLES, (uint64_t)triangles);
}

/* For the context that this thread has just made current. */
void tally_note_context(const void *share_group, bool has_window);

/* Whether this thread has drawn anything that no frame has taken yet. */
bool tally_has_draws(void);

/*
 * What was drawn since the last call, by this thread and by those that work for it: they have never
 * presented, and either have no window or share this thread's objects.
 */
struct tally tally_take(void);

/* Forgets what this thread has drawn since it last took its tally. */
void tally_discard(void);

uint64_t tally_draws(const struct tally *tally);
