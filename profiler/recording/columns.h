/* Which column of a recording each counter has, and the entries that hold counters' values. */
#pragma once

#include "profiler/recording/entries.h"
#include "profiler/sample.h"

/*
 * A zeroed one is empty. The built-in counters have the first columns, and are not listed. A
 * counter keeps what it is given, since the flight recorder holds entries that refer to it.
 */
struct columns {
    size_t seen_count; /* of the registered counters */
    size_t declared_count;
    size_t app_count;
    size_t count;
    struct column_slot {
        enum counter_id id;
        bool is_declared;
        uint32_t number; /* of its column if it is declared, or else of its name */
    } slots[RECORDING_MAX_COLUMNS - BUILTIN_COUNTER_COUNT];
};

/*
 * Takes in the counters that have been registered since the last call. A file declares its columns
 * before its first frame, so while one is open they are stored by name, as the app's always are.
 */
void columns_update(struct columns *columns, bool can_declare);

void columns_write_declarations(const struct columns *columns, struct entries *entries);

/* Adds to a FRAME entry. It leaves out the GPU's results, which are of an earlier frame. */
void columns_put_builtin(struct entries *entries, const struct sample *sample);

void columns_write_registered(const struct columns *columns, struct entries *entries,
                              uint64_t frame, const struct sample *sample);

/* For a run of built-in counters whose values came after their frame was written. */
void columns_write_late(struct entries *entries, uint64_t frame, enum counter_id first,
                        const double *values, size_t count);
