#include "cli/report/excerpt.h"

#include "base/number.h"

#include <stdlib.h>

struct excerpt {
    const struct recording *recording;
    struct annotations *annotations;
    struct entries *out;
    bool *uses_name; /* by its number */
    ARRAY(const struct detail *) details;
};

static uint64_t use_name(struct excerpt *excerpt, uint64_t name) {
    excerpt->uses_name[name <= excerpt->recording->names.count ? name : 0] = true;
    return name;
}

static void use_names_of(struct excerpt *excerpt, const struct detail *detail) {
    struct cursor body = detail->body;
    if (detail->type == ENTRY_THREAD) {
        use_name(excerpt, details_read_thread(&body).name);
    } else if (detail->type == ENTRY_GPU) {
        details_read_gpu(&body);
    }
    while (cursor_left(&body)) {
        use_name(excerpt, detail->type == ENTRY_CALLS ? details_read_call_name(&body)
                                                      : details_read_scope(&body).name);
    }
}

/* With the results that came late, which saves an entry for each. */
static void put_frame(struct excerpt *excerpt, size_t index) {
    const struct recording *recording = excerpt->recording;
    const struct recorded_frame *frame = &recording->frames.items[index];
    const struct column *columns = recording->columns.items;
    entries_put(excerpt->out, frame->number);
    entries_put(excerpt->out, frame->surface);
    entries_put(excerpt->out, frame->end_ns);
    entries_put(excerpt->out, use_name(excerpt, frame->conditions));
    size_t count = recording->declared_columns;
    while (count > 0 && !number_known(column_value(&columns[count - 1], index))) {
        count--;
    }
    for (size_t i = 0; i < count; i++) {
        entries_put_value(excerpt->out, columns[i].unit, column_value(&columns[i], index));
    }
    entries_close(excerpt->out, ENTRY_FRAME);
}

/* The first frame has them all, so that they keep their order, and one without values stays. */
static void put_app_values(struct excerpt *excerpt, size_t index) {
    const struct recording *recording = excerpt->recording;
    struct entries *out = excerpt->out;
    for (size_t i = recording->declared_columns; i < recording->columns.count; i++) {
        const struct column *column = &recording->columns.items[i];
        double value = column_value(column, index);
        if (!column->is_app_counter || (index > 0 && !number_known(value))) {
            continue;
        }
        if (!out->body.length) {
            entries_put(out, recording->frames.items[index].number);
        }
        entries_put(out, use_name(excerpt, column->app_name));
        bytes_put_real(&out->body, value);
    }
    if (out->body.length) {
        entries_close(out, ENTRY_APP_VALUES);
    }
}

static void copy_detail(struct excerpt *excerpt, size_t index, const struct detail *detail) {
    entries_put(excerpt->out, excerpt->recording->frames.items[index].number);
    text_append_bytes(&excerpt->out->body, detail->body.at, cursor_left(&detail->body));
    entries_close(excerpt->out, detail->type);
}

/* In the order of the file, which is the reverse of their list's. */
static void put_details(struct excerpt *excerpt, size_t index) {
    const struct recording *recording = excerpt->recording;
    for (size_t at = recording->frames.items[index].last_detail; at;) {
        const struct detail *detail = &recording->details.items[at - 1];
        const struct detail **slot = ARRAY_PUSH(&excerpt->details);
        if (slot) {
            *slot = detail;
        }
        excerpt->out->bytes.failed |= !slot;
        at = detail->previous;
    }
    while (excerpt->details.items && excerpt->details.count > 0) {
        const struct detail *detail = excerpt->details.items[--excerpt->details.count];
        if (thinning_is_detail(detail->type)) {
            use_names_of(excerpt, detail);
            copy_detail(excerpt, index, detail);
        }
    }
}

static void put_samples(struct excerpt *excerpt, size_t index, bool has_room) {
    const struct recording *recording = excerpt->recording;
    const struct detail *detail = details_find(recording, index, ENTRY_SAMPLES);
    if (detail && has_room) {
        copy_detail(excerpt, index, detail);
        struct stack_detail previous = {0};
        for (struct cursor body = detail->body; cursor_left(&body);) {
            uint64_t call;
            struct stack stack = details_read_sample(recording, &body, &previous, &call).stack;
            annotations_put_sites(excerpt->annotations, stack);
            use_name(excerpt, call);
        }
    } else if (detail || details_find(recording, index, ENTRY_SAMPLES_LEFT_OUT)) {
        entries_put(excerpt->out, recording->frames.items[index].number);
        entries_close(excerpt->out, ENTRY_SAMPLES_LEFT_OUT);
    }
}

static void put_frames(struct excerpt *excerpt, const struct thinning *thinning) {
    for (size_t index = 0; index < excerpt->recording->frames.count; index++) {
        put_frame(excerpt, index);
        put_app_values(excerpt, index);
        if (thinning->frames[index].details) {
            put_details(excerpt, index);
        }
        put_samples(excerpt, index, thinning->frames[index].samples);
        const struct detail *hitch = details_find(excerpt->recording, index, ENTRY_HITCH);
        if (hitch) {
            copy_detail(excerpt, index, hitch);
        }
    }
}

static void put_message(struct excerpt *excerpt, const struct recorded_message *message,
                        uint64_t serial) {
    struct entries *out = excerpt->out;
    entries_put(out, message->last_frame);
    entries_put(out, serial);
    entries_put(out, message->count);
    entries_put(out, message->first_frame);
    entries_put_text(out, message->kind);
    entries_put_text(out, message->text);
    entries_close(out, ENTRY_MESSAGE);
    if (message->stack.count == 0) {
        return;
    }
    annotations_put_sites(excerpt->annotations, message->stack);
    entries_put(out, serial);
    entries_put(out, 0);
    entries_put(out, message->stack.count);
    for (size_t i = 0; i < message->stack.count; i++) {
        annotations_put_address(excerpt->annotations, message->stack.frames[i]);
    }
    entries_close(out, ENTRY_MESSAGE_STACK);
}

static void put_texts(struct excerpt *excerpt) {
    const struct recording *recording = excerpt->recording;
    struct entries *out = excerpt->out;
    ARRAY_FOR_EACH (mark, &recording->marks) {
        entries_put(out, mark->frame);
        entries_put(out, mark->ns);
        entries_put_text(out, mark->text);
        entries_close(out, ENTRY_MARK);
    }
    for (size_t i = 0; i < recording->messages.count; i++) {
        put_message(excerpt, &recording->messages.items[i], i + 1);
    }
    ARRAY_FOR_EACH (profile, &recording->profiles) {
        entries_put(out, profile->frame);
        entries_put_text(out, profile->json);
        entries_close(out, ENTRY_PROFILE);
    }
}

static void put_programs(struct excerpt *excerpt) {
    const struct recording *recording = excerpt->recording;
    struct entries *out = excerpt->out;
    if (recording->program_frames == 0) {
        return;
    }
    entries_put(out, recording->last_program_frame);
    entries_put(out, MIN_OF(number_round_to_count(recording->program_frames),
                            recording->last_program_frame));
    ARRAY_FOR_EACH (program, &recording->programs) {
        entries_put(out, use_name(excerpt, program->name));
        entries_put(out, number_round_to_count(program->binds));
        entries_put(out, number_round_to_count(program->draws));
        entries_put_value(out, COLUMN_COUNT, program->triangles);
    }
    entries_close(out, ENTRY_PROGRAMS);
}

static void put_explanations(struct excerpt *excerpt, const struct thinning *thinning) {
    struct hitch_reader reader = {excerpt->recording};
    for (size_t frame = 0; frame < excerpt->recording->frames.count; frame++) {
        bool is_stutter = hitches_is_stutter(excerpt->recording, frame);
        if (thinning->frames[frame].explanation) {
            struct stutter stutter;
            hitches_explain(&reader, frame, &stutter);
            annotations_put_explanation(excerpt->annotations, frame, is_stutter,
                                        &stutter.explanation);
        } else if (is_stutter) {
            annotations_put_explanation(excerpt->annotations, frame, true, NULL);
        }
    }
    excerpt->out->bytes.failed |= !hitches_finish(&reader);
}

/* Names and modules keep their numbers, so those that nothing refers to are left empty. */
static void put_tables(const struct excerpt *excerpt, struct entries *tables) {
    const struct recording *recording = excerpt->recording;
    for (size_t i = 0; i < recording->declared_columns; i++) {
        const struct column *column = &recording->columns.items[i];
        entries_put_text(tables, column->name);
        entries_put_text(tables, column->label);
        entries_put(tables, column->unit);
        entries_put(tables, column->flags);
        entries_close(tables, ENTRY_COLUMN);
    }
    for (size_t name = 1; name <= recording->names.count; name++) {
        entries_put(tables, name);
        entries_put_text(tables, excerpt->uses_name[name] ? recording_name(recording, name) : "");
        entries_close(tables, ENTRY_NAME);
    }
    for (size_t i = 0; i < recording->modules.count; i++) {
        uint32_t number = recording->modules.items[i];
        const struct module *module =
            excerpt->annotations->modules[number].number ? modules_get(number) : NULL;
        entries_put(tables, i + 1);
        entries_put_text(tables, module ? module->path : "");
        entries_put_text(tables, module ? module->id : "");
        entries_close(tables, ENTRY_MODULE);
    }
}

void excerpt_write(struct annotations *annotations, const struct thinning *thinning,
                   struct entries *tables) {
    const struct recording *recording = annotations->recording;
    struct excerpt excerpt = {recording, annotations, annotations->out,
                              calloc(recording->names.count + 1, sizeof(bool))};
    if (!excerpt.uses_name) {
        tables->bytes.failed = true;
        return;
    }
    put_frames(&excerpt, thinning);
    put_texts(&excerpt);
    put_programs(&excerpt);
    put_explanations(&excerpt, thinning);
    put_tables(&excerpt, tables);
    ARRAY_FINISH(&excerpt.details);
    free(excerpt.uses_name);
}
