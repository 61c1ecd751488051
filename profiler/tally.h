/* Counting what the app does as it does it, with no lock. */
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
    TALLY_DRAWS,
    TALLY_TRIANGLES,
    TALLY_VERTICES,
    TALLY_POINTS,
    TALLY_LINES,
    TALLY_INSTANCES,
    /* Draws that add to those an amount which only the GPU knows */
    TALLY_UNKNOWN_VERTICES,
    TALLY_UNKNOWN_POINTS,
    TALLY_UNKNOWN_LINES,
    TALLY_UNKNOWN_INSTANCES,
    TALLY_CALLS,
    TALLY_PROGRAM_SWITCHES,
    TALLY_TEXTURE_SWITCHES,
    TALLY_TARGET_SWITCHES,
    TALLY_STATE_CHANGES,
    TALLY_REDUNDANT_STATE,
    TALLY_UPLOADED_BYTES,
    TALLY_READ_BYTES,
    TALLY_NEW_TEXTURES,
    TALLY_NEW_BUFFERS,
    TALLY_NEW_SHADERS,
    TALLY_NEW_PROGRAMS,
    TALLY_NEW_FRAMEBUFFERS,
    TALLY_ERRORS,         /* that have come to light */
    TALLY_UNKNOWN_ERRORS, /* above 0 if there may have been more */
    TALLY_CHECKED_CALLS,  /* whose errors are all counted */
    TALLY_UNKNOWN_CALLS,  /* of commands that may add to any other count, unseen */
    TALLY_COUNT,
};

struct tally {
    uint64_t counts[TALLY_COUNT];
};

/* Written by one thread, and read by whichever presents. */
struct thread_tally {
    _Atomic uint64_t counts[TALLY_COUNT];
};

/* Until a thread registers, it counts into one that nothing reads. */
extern THREAD_LOCAL struct thread_tally *tally_of_thread;

/* Does nothing the second time. A thread that makes a context current is registered. */
void tally_register_thread(void);

static ALWAYS_INLINE void tally_add_to(struct thread_tally *own, enum tally_index index,
                                       uint64_t amount) {
    _Atomic uint64_t *count = &own->counts[index];
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

static ALWAYS_INLINE void tally_add(enum tally_index index, uint64_t amount) {
    tally_add_to(tally_of_thread, index, amount);
}

static ALWAYS_INLINE enum tally_index tally_batch_bin(uint64_t triangles) {
    return TALLY_BATCHES + MIN_OF(triangles / BATCH_BIN_TRIANGLES, (uint64_t)BATCH_BINS - 1);
}

static inline void tally_add_bytes(enum tally_index index, int64_t bytes) {
    tally_add(index, (uint64_t)MAX_OF(bytes, 0));
}

/* Since the thread began. */
static inline uint64_t tally_of_this_thread(enum tally_index index) {
    return atomic_load_explicit(&tally_of_thread->counts[index], memory_order_relaxed);
}

/* What was counted while a surface was current, and awaits its present. It starts zeroed. */
struct surface_tally {
    struct tally held;
    struct tally passed; /* what it held when another surface presented before its first present */
    uint64_t presented_at; /* these two are numbers of presents; 0 for never */
    uint64_t passed_at;
    bool is_window;
    bool is_hidden; /* a window that only makes a context current */
    struct tally_entry *last_user;
    struct surface_tally *next;
};

/* For what this thread has just made current. Either may be NULL. */
void tally_note_context(const void *share_group, struct surface_tally *surface, bool is_window);
void tally_forget_surface(struct surface_tally *surface);

/* Whether this thread has drawn since its last present, or its surface has draws that wait. */
bool tally_has_draws(void);

/*
 * What was drawn for the surface since its last present. That includes the work done with no
 * surface that presents, by this thread and by those that work for it: they have never presented,
 * and either have no window or share this thread's objects.
 */
struct tally tally_take(struct surface_tally *surface);

/* Whether this thread works for a presenter with those objects, as tally_take judges it. */
bool tally_thread_works_for(const void *share_group);

/* Whether the threads that work for this one have drawn anything that no frame has taken yet. */
bool tally_workers_have_draws(void);

/* Forgets what this thread has drawn since it last took its tally. */
void tally_discard(void);

/* Of all threads, since the process began. */
uint64_t tally_total(enum tally_index index);
