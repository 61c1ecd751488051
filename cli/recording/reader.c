#include "cli/recording/reader.h"

#include "base/number.h"
#include "base/real_time.h"
#include "cli/recording/details.h"
#include "cli/recording/sites.h"

#include <stdlib.h>
#include <string.h>

/* Reads an entry's body, and is false if it is invalid. It keeps nothing of an invalid one. */
typedef bool entry_reader(struct reader *reader, struct cursor *body);

static void *check_memory(struct reader *reader, void *memory) {
    reader->is_out_of_memory |= !memory;
    return memory;
}

#define PUSH(reader, array) ((__typeof__((array)->items))check_memory(reader, ARRAY_PUSH(array)))

/* The index that is kept for `id`, which starts as 0. NULL without memory. */
static size_t *index_for(struct reader *reader, struct id_map *map, uint64_t id) {
    return check_memory(reader, id_map_get_or_add(map, id, sizeof(size_t), &(bool){0}));
}

static const char *read_text(struct reader *reader, struct cursor *body) {
    struct cursor text = cursor_text(body);
    char *copy =
        check_memory(reader, arena_alloc(&reader->recording->texts, cursor_left(&text) + 1));
    return copy ? memcpy(copy, text.at, cursor_left(&text)) : "";
}

static bool is_in_range(const struct reader *reader, uint64_t frame) {
    return selection_spans(&reader->recording->selection, frame);
}

/* Reads a frame's number. False if that frame is not kept. */
static bool find_frame(struct reader *reader, struct cursor *body, size_t *index) {
    return recording_find(reader->recording, cursor_number(body), index);
}

static bool read_system(struct reader *reader, struct cursor *body) {
    while (cursor_left(body)) {
        struct system_pair pair;
        pair.key = read_text(reader, body);
        pair.value = read_text(reader, body);
        struct system_pair *slot = body->failed ? NULL : PUSH(reader, &reader->recording->system);
        if (slot) {
            *slot = pair;
        }
    }
    return true;
}

static bool add_column(struct reader *reader, struct column column) {
    struct recording *recording = reader->recording;
    struct column *slot =
        recording->columns.count < RECORDING_MAX_COLUMNS ? PUSH(reader, &recording->columns) : NULL;
    if (slot) {
        *slot = column;
    }
    return slot != NULL;
}

static bool read_column(struct reader *reader, struct cursor *body) {
    struct column column = {0};
    column.name = read_text(reader, body);
    column.label = read_text(reader, body);
    uint64_t unit = cursor_number(body);
    column.unit = unit < COLUMN_UNIT_COUNT ? (enum column_unit)unit : COLUMN_COUNT;
    column.flags = (unsigned)cursor_number(body);
    bool is_added = !body->failed && !reader->last_frame && add_column(reader, column);
    reader->recording->declared_columns += is_added;
    return is_added;
}

static bool read_name(struct reader *reader, struct cursor *body) {
    bool is_next = cursor_number(body) == reader->recording->names.count + 1;
    const char *text = read_text(reader, body);
    const char **slot = is_next && !body->failed ? PUSH(reader, &reader->recording->names) : NULL;
    if (slot) {
        *slot = text;
    }
    return is_next;
}

static void read_value(struct reader *reader, struct cursor *body, size_t column, size_t frame) {
    struct column *to = &reader->recording->columns.items[column];
    uint64_t stored = cursor_number(body);
    double value = (double)(stored - 1) / (to->unit == COLUMN_MS ? NS_PER_MS : 1);
    reader->is_out_of_memory |= stored && !to->is_skipped && !column_set(to, frame, value);
}

static bool read_frame(struct reader *reader, struct cursor *body) {
    const uint64_t max = UINT64_C(1) << 53; /* that a double, and so a report, holds exactly */
    struct recording *recording = reader->recording;
    struct recorded_frame frame = {0};
    frame.number = cursor_number(body);
    frame.surface = cursor_number(body);
    frame.end_ns = cursor_number(body);
    frame.conditions = cursor_number(body);
    uint64_t last_ns =
        recording->frames.count ? recording->frames.items[recording->frames.count - 1].end_ns : 0;
    if (body->failed || frame.number <= reader->last_frame || frame.number > max ||
        frame.surface > UINT32_MAX) {
        return false;
    }
    frame.end_ns = MAX_OF(frame.end_ns, last_ns);
    reader->first_frame = reader->first_frame ? reader->first_frame : frame.number;
    reader->last_frame = frame.number;
    uint64_t surface = recording->selection.surface;
    bool is_kept = is_in_range(reader, frame.number) && (!surface || surface == frame.surface);
    struct recorded_frame *slot = is_kept ? PUSH(reader, &recording->frames) : NULL;
    if (slot) {
        *slot = frame;
    }
    for (size_t column = 0; slot && column < recording->declared_columns && cursor_left(body);
         column++) {
        read_value(reader, body, column, recording->frames.count - 1);
    }
    return true;
}

static bool read_values(struct reader *reader, struct cursor *body) {
    size_t frame;
    for (bool is_kept = find_frame(reader, body, &frame); is_kept && cursor_left(body);) {
        uint64_t column = cursor_number(body);
        if (column >= reader->recording->declared_columns) {
            return false;
        }
        read_value(reader, body, (size_t)column, frame);
    }
    return true;
}

static bool read_app_values(struct reader *reader, struct cursor *body) {
    struct recording *recording = reader->recording;
    size_t frame;
    for (bool is_kept = find_frame(reader, body, &frame); is_kept && cursor_left(body);) {
        uint64_t name = cursor_number(body);
        double value = cursor_real(body);
        size_t *index = body->failed ? NULL : index_for(reader, &reader->app_columns, name);
        const char *text = recording_name(recording, name);
        struct column column = {text, text, .is_app_counter = true, .app_name = name};
        if (!index || (!*index && !add_column(reader, column))) {
            return false;
        }
        *index = *index ? *index : recording->columns.count;
        reader->is_out_of_memory |=
            __builtin_isfinite(value) &&
            !column_set(&recording->columns.items[*index - 1], frame, value);
    }
    return true;
}

static bool read_detail(struct reader *reader, struct cursor *body, enum entry_type type) {
    struct recording *recording = reader->recording;
    size_t index;
    bool is_kept = find_frame(reader, body, &index);
    bool is_whole = details_are_valid(recording, type, *body);
    struct detail *detail = is_kept && is_whole ? PUSH(reader, &recording->details) : NULL;
    if (detail) {
        struct recorded_frame *frame = &recording->frames.items[index];
        *detail = (struct detail){type, *body, frame->last_detail};
        frame->last_detail = recording->details.count;
    }
    return is_whole;
}

static bool read_thread(struct reader *reader, struct cursor *body) {
    return read_detail(reader, body, ENTRY_THREAD);
}

static bool read_gpu(struct reader *reader, struct cursor *body) {
    return read_detail(reader, body, ENTRY_GPU);
}

static bool read_calls(struct reader *reader, struct cursor *body) {
    return read_detail(reader, body, ENTRY_CALLS);
}

static bool read_samples(struct reader *reader, struct cursor *body) {
    return read_detail(reader, body, ENTRY_SAMPLES);
}

static bool read_hitch(struct reader *reader, struct cursor *body) {
    return read_detail(reader, body, ENTRY_HITCH);
}

static bool read_samples_left_out(struct reader *reader, struct cursor *body) {
    return read_detail(reader, body, ENTRY_SAMPLES_LEFT_OUT);
}

static bool read_module(struct reader *reader, struct cursor *body) {
    struct recording *recording = reader->recording;
    uint64_t number = cursor_number(body);
    const char *path = read_text(reader, body);
    const char *id = read_text(reader, body);
    bool is_next = number == recording->modules.count + 1 && number <= MAX_MODULES;
    uint32_t *slot = is_next && !body->failed ? PUSH(reader, &recording->modules) : NULL;
    if (slot) {
        *slot = modules_add(path, id);
    }
    return is_next;
}

static bool read_site(struct reader *reader, struct cursor *body) {
    reader->is_out_of_memory |= !sites_read_site(reader->recording, body);
    return true;
}

static bool read_module_problem(struct reader *reader, struct cursor *body) {
    reader->is_out_of_memory |= !sites_read_problem(reader->recording, body);
    return true;
}

static bool read_mark(struct reader *reader, struct cursor *body) {
    struct recorded_mark mark;
    mark.frame = cursor_number(body);
    mark.ns = cursor_number(body);
    mark.text = read_text(reader, body);
    struct recorded_mark *slot = body->failed ? NULL : PUSH(reader, &reader->recording->marks);
    if (slot) {
        *slot = mark;
    }
    return true;
}

/* Of a message's entries, the one with the highest count is kept. Only some repeat its text. */
static bool read_message(struct reader *reader, struct cursor *body) {
    struct recording *recording = reader->recording;
    struct recorded_message message = {0};
    message.last_frame = cursor_number(body);
    uint64_t serial = cursor_number(body);
    message.count = cursor_number(body);
    message.first_frame = cursor_number(body);
    if (cursor_left(body)) {
        message.kind = read_text(reader, body);
        message.text = read_text(reader, body);
    }
    size_t *index = body->failed ? NULL : index_for(reader, &reader->messages, serial);
    if (index && !*index && message.text && PUSH(reader, &recording->messages)) {
        *index = recording->messages.count;
    }
    struct recorded_message *kept = index && *index ? &recording->messages.items[*index - 1] : NULL;
    struct message_state *state =
        kept && !selection_keeps_all(&recording->selection) ? PUSH(reader, &reader->states) : NULL;
    if (state) {
        *state = (struct message_state){*index - 1, message};
    }
    if (kept && message.count >= kept->count) {
        message.kind = message.kind ? message.kind : kept->kind;
        message.text = message.text ? message.text : kept->text;
        message.stack = kept->stack;
        *kept = message;
    }
    return true;
}

static bool read_message_stack(struct reader *reader, struct cursor *body) {
    struct recording *recording = reader->recording;
    const size_t *index = id_map_get(&reader->messages, cursor_number(body));
    struct stack_detail detail = {0};
    struct stack stack = details_read_stack(recording, body, &detail);
    if (index && *index && !body->failed) {
        stack.frames = check_memory(reader, arena_copy(&recording->texts, stack.frames,
                                                       stack.count * sizeof *stack.frames));
        stack.count = stack.frames ? stack.count : 0;
        recording->messages.items[*index - 1].stack = stack;
        message_states *states = &reader->states;
        if (states->count > 0 && states->items[states->count - 1].index == *index - 1) {
            states->items[states->count - 1].message.stack = stack;
        }
    }
    return true;
}

static bool read_programs(struct reader *reader, struct cursor *body) {
    struct recording *recording = reader->recording;
    uint64_t last = cursor_number(body);
    uint64_t count = cursor_number(body);
    uint64_t first = last - count + 1;
    if (count > last || first < reader->first_frame || !is_in_range(reader, first) ||
        !is_in_range(reader, last) || recording->selection.surface) {
        return count <= last;
    }
    recording->program_frames += (double)count;
    recording->last_program_frame = MAX_OF(recording->last_program_frame, last);
    while (cursor_left(body)) {
        uint64_t name = cursor_number(body);
        uint64_t binds = cursor_number(body);
        uint64_t draws = cursor_number(body);
        uint64_t triangles = cursor_number(body);
        size_t *index = body->failed ? NULL : index_for(reader, &reader->programs, name);
        if (!index || (!*index && !PUSH(reader, &recording->programs))) {
            return false;
        }
        *index = *index ? *index : recording->programs.count;
        struct recorded_program *program = &recording->programs.items[*index - 1];
        program->name = name;
        program->binds += (double)binds;
        program->draws += (double)draws;
        program->triangles += triangles ? (double)(triangles - 1) : UNKNOWN;
    }
    return true;
}

/* A later profile of a frame replaces an earlier one. */
static bool read_profile(struct reader *reader, struct cursor *body) {
    struct recording *recording = reader->recording;
    uint64_t frame = cursor_number(body);
    const char *json = read_text(reader, body);
    size_t *index = body->failed ? NULL : index_for(reader, &reader->profiles, frame);
    if (index && (*index || PUSH(reader, &recording->profiles))) {
        *index = *index ? *index : recording->profiles.count;
        recording->profiles.items[*index - 1] = (struct recorded_profile){frame, json};
    }
    return true;
}

static bool read_end(struct reader *reader, struct cursor *body) {
    (void)body;
    reader->has_ended = true;
    return true;
}

/* Explanations are made anew, since a selection changes which frames are stutters. */
static entry_reader *const entry_readers[ENTRY_TYPE_COUNT] = {
    [ENTRY_SYSTEM] = read_system,
    [ENTRY_COLUMN] = read_column,
    [ENTRY_NAME] = read_name,
    [ENTRY_FRAME] = read_frame,
    [ENTRY_VALUES] = read_values,
    [ENTRY_APP_VALUES] = read_app_values,
    [ENTRY_THREAD] = read_thread,
    [ENTRY_GPU] = read_gpu,
    [ENTRY_CALLS] = read_calls,
    [ENTRY_MARK] = read_mark,
    [ENTRY_MESSAGE] = read_message,
    [ENTRY_PROGRAMS] = read_programs,
    [ENTRY_PROFILE] = read_profile,
    [ENTRY_END] = read_end,
    [ENTRY_MODULE] = read_module,
    [ENTRY_SAMPLES] = read_samples,
    [ENTRY_HITCH] = read_hitch,
    [ENTRY_MESSAGE_STACK] = read_message_stack,
    [ENTRY_SITE] = read_site,
    [ENTRY_MODULE_PROBLEM] = read_module_problem,
    [ENTRY_SAMPLES_LEFT_OUT] = read_samples_left_out,
};

bool reader_read_entry(struct reader *reader, uint64_t type, struct cursor body) {
    entry_reader *read = type < ENTRY_TYPE_COUNT ? entry_readers[type] : NULL;
    return !read || (read(reader, &body) && !body.failed);
}

void reader_finish(struct reader *reader) {
    selection_cut_texts(reader->recording, &reader->states);
    ARRAY_FINISH(&reader->states);
    id_map_finish(&reader->app_columns, free);
    id_map_finish(&reader->messages, free);
    id_map_finish(&reader->programs, free);
    id_map_finish(&reader->profiles, free);
}
