#include "profiler/recording/frames.h"

#include "profiler/experiments.h"
#include "profiler/recording/names.h"

static uint32_t name_conditions(struct frame_encoder *encoder, const struct frame_record *frame) {
    /* These follow the experiments in one mask. */
    const struct {
        const char *name;
        bool is_on;
    } others[] = {
        {"shader-edits", frame->has_shader_edits},
        {"speed", frame->has_altered_speed},
        {RECORDING_CONDITION_EXACT, frame->is_exact},
        {RECORDING_CONDITION_CALLS, frame->lists_calls},
    };
    unsigned mask = frame->sample->experiments & (EXPERIMENT_BIT(EXPERIMENT_COUNT) - 1);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        mask |= others[i].is_on ? EXPERIMENT_BIT(EXPERIMENT_COUNT + i) : 0;
    }
    if (mask != encoder->conditions) {
        char text[NAME_MAX_BYTES] = "";
        for (size_t id = 0; id < EXPERIMENT_COUNT + COUNT_OF(others); id++) {
            if (mask & EXPERIMENT_BIT(id)) {
                text_format_more(text, sizeof text, "%s%s", text[0] ? " " : "",
                                 id < EXPERIMENT_COUNT ? experiments[id].name
                                                       : others[id - EXPERIMENT_COUNT].name);
            }
        }
        encoder->conditions = mask;
        encoder->conditions_name = names_number(text, -1);
    }
    return encoder->conditions_name;
}

static void write_gpu(struct entries *entries, uint64_t frame, const struct gpu_scopes *scopes) {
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

static void write_calls(struct entries *entries, uint64_t frame, const struct call_table *calls) {
    entries_put(entries, frame);
    ARRAY_FOR_EACH (row, &calls->rows) {
        entries_put(entries, names_number(row->name, -1));
        entries_put(entries, row->calls);
        entries_put_ms(entries, row->ms);
    }
    entries_close(entries, ENTRY_CALLS);
}

static void write_late(struct entries *entries, const struct late_result *late) {
    if (late->scopes && number_known(late->gpu_ms)) {
        columns_write_late(entries, late->frame, COUNTER_GPU_MS,
                           (double[]){late->gpu_ms, late->idle_ms}, 2);
    }
    if (late->scopes) {
        write_gpu(entries, late->frame, late->scopes);
    }
    if (late->statistics) {
        columns_write_late(entries, late->frame, COUNTER_VERTEX_INVOCATIONS, late->statistics,
                           COUNTER_COMPUTE_INVOCATIONS - COUNTER_VERTEX_INVOCATIONS + 1);
    }
}

void frames_write(struct frame_encoder *encoder, struct entries *entries,
                  const struct frame_record *frame) {
    entries_put(entries, frame->number);
    entries_put(entries, frame->surface);
    entries_put(entries, (uint64_t)frame->end_ns);
    entries_put(entries, name_conditions(encoder, frame));
    columns_put_builtin(entries, frame->sample);
    entries_close(entries, ENTRY_FRAME);
    columns_write_registered(&encoder->columns, entries, frame->number, frame->sample);
    for (size_t i = 0; i < frame->late_count; i++) {
        if (frame->late[i].frame) {
            write_late(entries, &frame->late[i]);
        }
    }
    if (frame->calls) {
        write_calls(entries, frame->number, frame->calls);
    }
}
