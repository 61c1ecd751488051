#include "profiler/recording/frames.h"

#include "profiler/recording/names.h"
#include "profiler/recording/system.h"

struct column {
    const char *name;
    const char *label;
    enum column_unit unit;
    unsigned flags;
};

static struct column describe(size_t index) {
    static const struct column sensors[SENSOR_COUNT] = {
        [SENSOR_CPU_LOAD] = {"cpu_load_percent", "system's CPU load", COLUMN_PERCENT},
        [SENSOR_CPU_MHZ] = {"cpu_mhz", "first core's MHz", COLUMN_COUNT},
        [SENSOR_RAM_USED] = {"ram_used_bytes", "system's RAM in use", COLUMN_BYTES},
        [SENSOR_SWAP_USED] = {"swap_used_bytes", "system's swap in use", COLUMN_BYTES},
        [SENSOR_GPU_LOAD] = {"gpu_load_percent", "system's GPU load", COLUMN_PERCENT},
    };
    static const enum column_unit units[MEASURE_KINDS] = {
        [MEASURE_COUNT] = COLUMN_COUNT, [MEASURE_MS] = COLUMN_MS, [MEASURE_BYTES] = COLUMN_BYTES};
    if (index >= FIRST_SENSOR_COLUMN) {
        struct column sensor = sensors[index - FIRST_SENSOR_COLUMN];
        sensor.flags = COLUMN_IS_LEVEL;
        return sensor;
    }
    const struct counter *counter = &counters[index];
    return (struct column){counter->name, counter->label, units[counter->measure],
                           (counter->is_estimated ? COLUMN_IS_ESTIMATED : 0) |
                               (counter->is_level ? COLUMN_IS_LEVEL : 0)};
}

void frames_write_columns(struct entries *entries) {
    for (size_t index = 0; index < FIRST_SENSOR_COLUMN + SENSOR_COUNT; index++) {
        struct column column = describe(index);
        entries_put_text(entries, column.name);
        entries_put_text(entries, column.label);
        entries_put(entries, column.unit);
        entries_put(entries, column.flags);
        entries_close(entries, ENTRY_COLUMN);
    }
}

static bool comes_late(enum counter_id id) {
    return id == COUNTER_GPU_MS || id == COUNTER_GPU_IDLE_MS ||
           (id >= COUNTER_VERTEX_INVOCATIONS && id <= COUNTER_COMPUTE_INVOCATIONS);
}

void frames_write_frame(struct entries *entries, const struct frame_facts *frame) {
    entries_put(entries, frame->number);
    entries_put(entries, frame->surface);
    entries_put(entries, (uint64_t)frame->end_ns);
    entries_put(entries, frame->conditions);
    for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
        bool is_own = sample_has_own(frame->sample, id) && !comes_late(id);
        entries_put_value(entries, describe(id).unit, is_own ? frame->sample->values[id] : UNKNOWN);
    }
    entries_close(entries, ENTRY_FRAME);
}

void frames_write_values(struct entries *entries, uint64_t frame, size_t first_column,
                         const double *values, size_t count) {
    entries_put(entries, frame);
    for (size_t i = 0; i < count; i++) {
        if (number_known(values[i])) {
            entries_put(entries, first_column + i);
            entries_put_value(entries, describe(first_column + i).unit, values[i]);
        }
    }
    entries_close(entries, ENTRY_VALUES);
}

void frames_write_app_values(struct entries *entries, uint64_t frame,
                             const struct app_counters *app) {
    static uint32_t names[MAX_APP_COUNTERS];
    if (app->count == 0) {
        return;
    }
    entries_put(entries, frame);
    for (size_t i = 0; i < app->count; i++) {
        names[i] = names[i] ? names[i] : names_number(app_counter_name(i), -1);
        if (names[i]) {
            entries_put(entries, names[i]);
            bytes_put_real(&entries->body, app->values[i]);
        }
    }
    entries_close(entries, ENTRY_APP_VALUES);
}

void frames_write_gpu(struct entries *entries, uint64_t frame, const struct gpu_scopes *scopes) {
    entries_put(entries, frame);
    entries_put(entries, scopes->method == GPU_BY_FINISH);
    entries_put(entries, (uint64_t)scopes->began_ns);
    entries_put_ms(entries, scopes->frame_ms);
    entries_put(entries, scopes->left_out);
    for (const struct gpu_scope *scope = scopes->items; scope < scopes->items + scopes->count;
         scope++) {
        entries_put(entries, names_number(scope->name, -1));
        entries_put(entries, (uint64_t)scope->depth);
        entries_put_ms(entries, scope->start_ms);
        entries_put_ms(entries, scope->ms);
    }
    entries_close(entries, ENTRY_GPU);
}

void frames_write_calls(struct entries *entries, uint64_t frame, const struct call_table *calls) {
    entries_put(entries, frame);
    ARRAY_FOR_EACH (row, &calls->rows) {
        entries_put(entries, names_number(row->name, -1));
        entries_put(entries, row->calls);
        entries_put_ms(entries, row->ms);
    }
    entries_close(entries, ENTRY_CALLS);
}
