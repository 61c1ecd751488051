#include "cli/recording/hitches.h"

#include "cli/recording/summary.h"

#include <assert.h>
#include <string.h>

static void note_problems(struct module_problems *problems, const struct call_stack *resolved) {
    for (size_t i = 0; i < resolved->count; i++) {
        const struct call_site *site = &resolved->sites[i];
        if (call_site_is_runtime(site)) {
            continue;
        }
        if (site->symbol.line) {
            return;
        }
        problems->matters[code_address_module(site->address)] = true;
    }
}

void module_problems_note(struct module_problems *problems, const struct stack *stack) {
    struct call_stack resolved;
    call_stack_resolve(&resolved, stack);
    note_problems(problems, &resolved);
}

const char *module_problems_next(const struct module_problems *problems, uint32_t *module) {
    const char *problem = NULL;
    while (!problem && *module < MAX_MODULES) {
        ++*module;
        problem = problems->matters[*module] ? symbols_problem(*module) : NULL;
    }
    return problem;
}

bool hitches_is_stutter(const struct recording *recording, size_t frame) {
    /* Not by its name, which a column of the file may have too. */
    const struct column *stutters = &recording->columns.items[recording->columns.count - 1];
    assert(strcmp(stutters->name, "stutters") == 0);
    return column_value(stutters, frame) == 1 && frame >= recording_first_counted(recording);
}

static void request_cause(struct hitch_reader *reader, size_t frame) {
    struct hitch hitch = details_hitch(reader->recording, frame);
    hitch_request_symbols(&hitch, details_samples(reader->recording, frame, &reader->buffer));
}

bool hitches_await_all_names(const struct recording *recording) {
    struct sample_buffer buffer = {0};
    ARRAY_FOR_EACH (message, &recording->messages) {
        symbols_request(&message->stack);
    }
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        struct stack_samples samples = details_samples(recording, frame, &buffer);
        for (size_t i = 0; i < samples.count; i++) {
            symbols_request(&samples.items[i].stack);
        }
    }
    symbols_wait(-1);
    return sample_buffer_finish(&buffer);
}

void hitches_explain(struct hitch_reader *reader, size_t frame, struct stutter *stutter) {
    const struct recording *recording = reader->recording;
    stutter->frame = frame;
    stutter->busy_ms = column_value(summary_column(recording, "busy_ms"), frame);
    stutter->hitch = details_hitch(recording, frame);
    stutter->samples = details_samples(recording, frame, &reader->buffer);
    hitch_explain(&stutter->hitch, stutter->samples, stutter->busy_ms, &stutter->explanation);
    note_problems(&reader->problems, &stutter->explanation.stack);
    /* Missing names may be why no function was found. */
    for (size_t i = 0; !stutter->explanation.stack.count && i < stutter->samples.count; i++) {
        const struct stack_sample *sample = &stutter->samples.items[i];
        if (hitch_is_located_by(&stutter->hitch, sample)) {
            module_problems_note(&reader->problems, &sample->stack);
        }
    }
}

void hitches_begin(struct hitch_reader *reader, const struct recording *recording) {
    *reader = (struct hitch_reader){recording};
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        if (hitches_is_stutter(recording, frame)) {
            request_cause(reader, frame);
            reader->count++;
        }
    }
    symbols_wait(-1);
}

bool hitches_next(struct hitch_reader *reader, struct stutter *stutter) {
    while (reader->next < reader->recording->frames.count) {
        size_t frame = reader->next++;
        if (hitches_is_stutter(reader->recording, frame)) {
            hitches_explain(reader, frame, stutter);
            return true;
        }
    }
    return false;
}

bool hitches_finish(struct hitch_reader *reader) {
    return sample_buffer_finish(&reader->buffer);
}
