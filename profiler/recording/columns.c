#include "profiler/recording/columns.h"

#include "base/log.h"
#include "profiler/app_counters.h"
#include "profiler/recording/names.h"

#include <assert.h>

static enum column_unit unit_of(const struct counter *counter) {
    static const enum column_unit units[COUNTER_UNIT_KINDS] = {
        [COUNTER_UNIT_NUMBER] = COLUMN_COUNT,
        [COUNTER_UNIT_MS] = COLUMN_MS,
        [COUNTER_UNIT_BYTES] = COLUMN_BYTES,
        [COUNTER_UNIT_PERCENT] = COLUMN_PERCENT,
    };
    return units[counter->unit];
}

/* Room is kept for all of the app's counters. */
static bool has_room(const struct columns *columns, const struct counter *counter) {
    return counter->is_from_app
               ? columns->app_count < MAX_APP_COUNTERS
               : columns->count - columns->app_count < COUNT_OF(columns->slots) - MAX_APP_COUNTERS;
}

static void add(struct columns *columns, enum counter_id id, bool can_declare) {
    static bool has_warned;
    const struct counter *counter = counter_get(id);
    if (!has_room(columns, counter)) {
        if (!has_warned) {
            log_message("a recording holds up to %d counters; '%s' and later ones are left out",
                        RECORDING_MAX_COLUMNS, counter->name);
        }
        has_warned = true;
        return;
    }
    struct column_slot slot = {id, .is_declared = can_declare && !counter->is_from_app};
    slot.number = slot.is_declared ? (uint32_t)(BUILTIN_COUNTER_COUNT + columns->declared_count++)
                                   : names_number(counter->name, -1);
    /* A name is 0 once the table of names is full. */
    if (slot.number) {
        columns->slots[columns->count++] = slot;
        columns->app_count += counter->is_from_app;
    }
}

void columns_update(struct columns *columns, bool can_declare) {
    size_t count = counter_count() - BUILTIN_COUNTER_COUNT;
    for (; columns->seen_count < count; columns->seen_count++) {
        add(columns, (enum counter_id)(BUILTIN_COUNTER_COUNT + columns->seen_count), can_declare);
    }
}

static void declare(struct entries *entries, enum counter_id id) {
    const struct counter *counter = counter_get(id);
    entries_put_text(entries, counter->name);
    entries_put_text(entries, counter->label);
    entries_put(entries, unit_of(counter));
    entries_put(entries, (counter->is_estimated ? COLUMN_IS_ESTIMATED : 0) |
                             (counter->is_level ? COLUMN_IS_LEVEL : 0));
    entries_close(entries, ENTRY_COLUMN);
}

void columns_write_declarations(const struct columns *columns, struct entries *entries) {
    for (enum counter_id id = 0; id < BUILTIN_COUNTER_COUNT; id++) {
        declare(entries, id);
    }
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->slots[i].is_declared) {
            declare(entries, columns->slots[i].id);
        }
    }
}

static bool comes_late(enum counter_id id) {
    return id == COUNTER_GPU_MS || id == COUNTER_GPU_IDLE_MS ||
           (id >= COUNTER_VERTEX_INVOCATIONS && id <= COUNTER_COMPUTE_INVOCATIONS);
}

void columns_put_builtin(struct entries *entries, const struct sample *sample) {
    for (enum counter_id id = 0; id < BUILTIN_COUNTER_COUNT; id++) {
        entries_put_value(entries, unit_of(&builtin_counters[id]),
                          comes_late(id) ? UNKNOWN : sample_get_own(sample, id));
    }
}

/* An entry that would hold no value is left out. */
static void write_slots(const struct columns *columns, struct entries *entries, uint64_t frame,
                        const struct sample *sample, bool are_declared) {
    bool is_open = false;
    for (size_t i = 0; i < columns->count; i++) {
        const struct column_slot *slot = &columns->slots[i];
        double value = sample_get_own(sample, slot->id);
        if (slot->is_declared != are_declared || (are_declared && !number_known(value))) {
            continue;
        }
        if (!is_open) {
            entries_put(entries, frame);
            is_open = true;
        }
        entries_put(entries, slot->number);
        if (are_declared) {
            entries_put_value(entries, unit_of(counter_get(slot->id)), value);
        } else {
            bytes_put_real(&entries->body, value);
        }
    }
    if (is_open) {
        entries_close(entries, are_declared ? ENTRY_VALUES : ENTRY_APP_VALUES);
    }
}

void columns_write_registered(const struct columns *columns, struct entries *entries,
                              uint64_t frame, const struct sample *sample) {
    write_slots(columns, entries, frame, sample, false);
    write_slots(columns, entries, frame, sample, true);
}

void columns_write_late(struct entries *entries, uint64_t frame, enum counter_id first,
                        const double *values, size_t count) {
    assert(first + count <= BUILTIN_COUNTER_COUNT);
    entries_put(entries, frame);
    for (enum counter_id id = first; id < first + count; id++) {
        if (number_known(values[id - first])) {
            entries_put(entries, id);
            entries_put_value(entries, unit_of(&builtin_counters[id]), values[id - first]);
        }
    }
    entries_close(entries, ENTRY_VALUES);
}
