/* One frame's value of every counter. */
#pragma once

#include "profiler/counters.h"
#include "profiler/frame_parts.h"

struct sample {
    double values[BUILTIN_COUNTER_COUNT];
    bool is_carried[BUILTIN_COUNTER_COUNT]; /* the value is an earlier frame's */
    unsigned experiments;

    /* The registered counters, in memory from samples_reserve. Use the functions below. */
    struct sample_value {
        double value;
        bool is_carried;
    } * registered;
    size_t registered_count;
    size_t registered_capacity;
};

/*
 * Gives an array of samples, zeroed at first, room for every counter in the registry. It allocates
 * only when the registry has outgrown them. Without memory they go without the newest counters.
 */
void samples_reserve(struct sample *samples, size_t count);
void samples_finish(struct sample *samples, size_t count);

/* Starts it again with all that the tally gives. The rest is UNKNOWN. */
void sample_reset(struct sample *sample, const struct tally *tally);

/* Sets the times that every frame has. */
void sample_set_times(struct sample *sample, const struct frame_duration *time);
void sample_copy(struct sample *to, const struct sample *from);

/* It has the ids below this. The functions below take any id, and treat a higher one as UNKNOWN. */
static inline size_t sample_counter_count(const struct sample *sample) {
    return BUILTIN_COUNTER_COUNT + sample->registered_count;
}

static inline struct sample_value sample_read(const struct sample *sample, enum counter_id id) {
    if (id < BUILTIN_COUNTER_COUNT) {
        return (struct sample_value){sample->values[id], sample->is_carried[id]};
    }
    return id < sample_counter_count(sample) ? sample->registered[id - BUILTIN_COUNTER_COUNT]
                                             : (struct sample_value){UNKNOWN};
}

static inline double sample_get(const struct sample *sample, enum counter_id id) {
    return sample_read(sample, id).value;
}

/* UNKNOWN unless it was measured in this very frame. */
static inline double sample_get_own(const struct sample *sample, enum counter_id id) {
    struct sample_value read = sample_read(sample, id);
    return read.is_carried ? UNKNOWN : read.value;
}

static inline bool sample_has_own(const struct sample *sample, enum counter_id id) {
    return number_known(sample_get_own(sample, id));
}

/* An UNKNOWN value leaves what is there. The second is for the value of an earlier frame. */
void sample_set(struct sample *sample, enum counter_id id, double value);
void sample_carry(struct sample *sample, enum counter_id id, double value);
