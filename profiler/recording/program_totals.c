#include "profiler/recording/program_totals.h"

#include "base/id_map.h"
#include "profiler/recording/names.h"

#include <pthread.h>

atomic_uint program_totals_period;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct id_map totals; /* of struct program_counts, by the number of the program's name */
static void (*_Atomic flush_thread)(void);

void program_totals_add(const char *name, const struct program_counts *counts) {
    uint32_t number = names_number(name, -1);
    pthread_mutex_lock(&lock);
    struct program_counts *total = id_map_get_or_add(&totals, number, sizeof *total, &(bool){0});
    if (total) {
        total->binds += counts->binds;
        total->draws += counts->draws;
        total->triangles += counts->triangles;
        total->unsized_draws += counts->unsized_draws;
    }
    pthread_mutex_unlock(&lock);
}

void program_totals_set_flush(void (*flush)(void)) {
    flush_thread = flush;
}

void program_totals_write(struct entries *entries, uint64_t frame, uint64_t frame_count) {
    void (*flush)(void) = flush_thread;
    program_totals_period++;
    if (flush) {
        flush();
    }
    entries_put(entries, frame);
    entries_put(entries, frame_count);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < totals.capacity; i++) {
        struct program_counts *total = totals.slots[i].value;
        if (total && total->draws) {
            entries_put(entries, totals.slots[i].id);
            entries_put(entries, total->binds);
            entries_put(entries, total->draws);
            entries_put(entries, total->unsized_draws ? 0 : total->triangles + 1);
            *total = (struct program_counts){0};
        }
    }
    pthread_mutex_unlock(&lock);
    entries_close(entries, ENTRY_PROGRAMS);
}
