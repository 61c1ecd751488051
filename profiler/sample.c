#include "profiler/sample.h"

#include <stdlib.h>
#include <string.h>

enum {
    CAPACITY_STEP = 8
};

/* The samples share one block, which starts at the first one's values. */
void samples_reserve(struct sample *samples, size_t count) {
    size_t needed = counter_count() - BUILTIN_COUNTER_COUNT;
    if (needed <= samples->registered_capacity) {
        return;
    }
    size_t capacity = (needed + CAPACITY_STEP - 1) / CAPACITY_STEP * CAPACITY_STEP;
    struct sample_value *old_block = samples->registered;
    struct sample_value *block = calloc(count * capacity, sizeof *block);
    if (!block) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        struct sample *sample = &samples[i];
        for (size_t index = 0; index < sample->registered_count; index++) {
            block[i * capacity + index] = sample->registered[index];
        }
        sample->registered = block + i * capacity;
        sample->registered_capacity = capacity;
    }
    free(old_block);
}

void samples_finish(struct sample *samples, size_t count) {
    if (samples->registered) {
        free(samples->registered);
        memset(samples, 0, count * sizeof *samples);
    }
}

void sample_reset(struct sample *sample, const struct tally *tally) {
    sample->experiments = 0;
    for (enum counter_id id = 0; id < BUILTIN_COUNTER_COUNT; id++) {
        const struct counter *counter = &builtin_counters[id];
        bool is_known =
            counter->tally && !(counter->unknown_with && tally->counts[counter->unknown_with]);
        is_known &= id == COUNTER_CALLS || counter->tally == TALLY_ERRORS ||
                    !tally->counts[TALLY_UNKNOWN_CALLS];
        sample->values[id] = is_known ? (double)tally->counts[counter->tally] : UNKNOWN;
        sample->is_carried[id] = false;
    }
    sample->values[COUNTER_SAMPLING_MS] = 0;
    size_t count = counter_count() - BUILTIN_COUNTER_COUNT;
    sample->registered_count = MIN_OF(count, sample->registered_capacity);
    for (size_t index = 0; index < sample->registered_count; index++) {
        sample->registered[index] = (struct sample_value){UNKNOWN};
    }
}

void sample_set_times(struct sample *sample, const struct frame_duration *time) {
    const double *parts = time->parts.ms;
    double *values = sample->values;
    values[COUNTER_FRAME_MS] = time->frame_ms;
    values[COUNTER_BUSY_MS] = time->busy_ms;
    values[COUNTER_DISTURBED_MS] = time->disturbed_ms;
    values[COUNTER_IDLE_MS] = parts[PART_IDLE];
    values[COUNTER_HUD_MS] = parts[PART_HUD];
    values[COUNTER_PRESENT_MS] = parts[PART_PRESENT];
    values[COUNTER_GPU_WAIT_MS] = parts[PART_GPU_WAIT];
    values[COUNTER_WAIT_MS] = parts[PART_PRESENT] + parts[PART_GPU_WAIT];
    values[COUNTER_THREAD_CPU_MS] = time->thread_cpu_ms;
    values[COUNTER_PROCESS_CPU_MS] = time->process_cpu_ms;
    values[COUNTER_DRIVER_THREADS_MS] = time->driver_threads_ms;
}

void sample_copy(struct sample *to, const struct sample *from) {
    struct sample_value *registered = to->registered;
    size_t capacity = to->registered_capacity;
    *to = *from;
    to->registered = registered;
    to->registered_capacity = capacity;
    to->registered_count = MIN_OF(from->registered_count, capacity);
    for (size_t index = 0; index < to->registered_count; index++) {
        registered[index] = from->registered[index];
    }
}

static void put(struct sample *sample, enum counter_id id, struct sample_value value) {
    if (!number_known(value.value)) {
        return;
    }
    if (id < BUILTIN_COUNTER_COUNT) {
        sample->values[id] = value.value;
        sample->is_carried[id] = value.is_carried;
    } else if (id < sample_counter_count(sample)) {
        sample->registered[id - BUILTIN_COUNTER_COUNT] = value;
    }
}

void sample_set(struct sample *sample, enum counter_id id, double value) {
    put(sample, id, (struct sample_value){value});
}

void sample_carry(struct sample *sample, enum counter_id id, double value) {
    put(sample, id, (struct sample_value){value, .is_carried = true});
}
