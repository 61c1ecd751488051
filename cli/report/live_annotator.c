#include "cli/report/live_annotator.h"

#include "base/number.h"
#include "base/real_time.h"
#include "cli/report/annotations.h"
#include "cli/report/frame_window.h"
#include "profiler/lows.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A frame's cause may come seconds after it. */
    KEPT_FRAMES = 8192,
    KEPT_BYTES = 1 << 20,
    /* Up to these, the window waits for the names that an explanation needs. */
    MAX_FRAMES = 8 * KEPT_FRAMES,
    MAX_BYTES = 8 * KEPT_BYTES,
    /* Code that is in no file may have new addresses for ever. */
    MAX_REMEMBERED_SITES = 1 << 16,
    QUIET_MS = 300,
    LAST_WAIT_MS = 2000,
};

struct verdict {
    bool is_stutter;
    bool is_due; /* its explanation is still to be written */
};

struct live_annotator {
    struct frame_window window;
    ARRAY(struct verdict) verdicts; /* one for each of the window's frames */
    size_t settled;                 /* so many frames have been judged by all their neighbours */
    size_t first_due;               /* no frame before it is due */
    int64_t last_frame_ns;          /* when it came; 0 once the frames up to it are judged */
    size_t slide_at_frames;
    size_t slide_at_bytes;
    struct id_map awaited; /* the addresses whose names may still come */
    uint64_t names_revision;
    bool has_news; /* a frame has become due, or an address awaited */
    struct hitch_reader hitches;
    struct annotations annotations;
    struct entries out;
};

/* At each slide, the window may grow by as much again as it keeps. */
static void plan_slide(struct live_annotator *annotator) {
    annotator->slide_at_frames = annotator->verdicts.count + KEPT_FRAMES;
    annotator->slide_at_bytes = annotator->window.bodies.total_bytes + KEPT_BYTES;
}

struct live_annotator *live_annotator_create(void) {
    struct live_annotator *annotator = calloc(1, sizeof *annotator);
    if (annotator) {
        frame_window_init(&annotator->window);
        annotator->hitches.recording = &annotator->window.recording;
        annotator->annotations.recording = &annotator->window.recording;
        annotator->annotations.out = &annotator->out;
        plan_slide(annotator);
        entries_add_fact(&annotator->out, RECORDING_KEY_ANNOTATED, "yes");
    }
    return annotator;
}

static void await_names(struct live_annotator *annotator, struct stack stack) {
    for (const code_address *address = stack.frames; address < stack.frames + stack.count;
         address++) {
        if (!id_map_get(&annotator->annotations.sites, *address) &&
            !id_map_get(&annotator->awaited, *address)) {
            symbols_request(&(struct stack){address, 1});
            annotator->out.bytes.failed |= !id_map_put(&annotator->awaited, *address, annotator);
            annotator->has_news = true;
        }
    }
}

/* A download may better a name, so an address is awaited until there is none. */
static void write_sites(struct live_annotator *annotator, bool is_forced) {
    struct id_map *awaited = &annotator->awaited;
    bool is_last = symbols_wait(0) || awaited->count > MAX_REMEMBERED_SITES;
    for (size_t i = 0; i < awaited->capacity; i++) {
        struct stack stack = {&awaited->slots[i].id, 1};
        if (awaited->slots[i].value && (is_forced || is_last || symbols_have_come(&stack))) {
            annotations_put_sites(&annotator->annotations, stack);
        }
    }
    if (is_last) {
        id_map_finish(awaited, NULL);
    }
    if (annotator->annotations.sites.count > MAX_REMEMBERED_SITES) {
        id_map_finish(&annotator->annotations.sites, NULL);
    }
}

static void make_due(struct live_annotator *annotator, size_t frame) {
    annotator->verdicts.items[frame].is_due = true;
    annotator->first_due = MIN_OF(annotator->first_due, frame);
    annotator->has_news = true;
}

static bool has_hitch(const struct live_annotator *annotator, size_t frame) {
    return details_find(&annotator->window.recording, frame, ENTRY_HITCH) != NULL;
}

static void judge(struct live_annotator *annotator, size_t frame) {
    const struct frame_window *window = &annotator->window;
    struct verdict *verdict = &annotator->verdicts.items[frame];
    bool is_stutter = summary_is_stutter(&window->recording, &window->pace, frame) &&
                      frame >= recording_first_counted(&window->recording);
    if (is_stutter != verdict->is_stutter) {
        verdict->is_stutter = is_stutter;
        make_due(annotator, frame);
    }
}

/* `is_quiet` also has the frames judged that lack some of their later neighbours. */
static void judge_frames(struct live_annotator *annotator, bool is_quiet) {
    size_t count = annotator->verdicts.count;
    for (; annotator->settled + LOWS_NEIGHBOURS < count; annotator->settled++) {
        judge(annotator, annotator->settled);
    }
    for (size_t frame = annotator->settled; is_quiet && frame < count; frame++) {
        judge(annotator, frame);
    }
    annotator->last_frame_ns = is_quiet ? 0 : annotator->last_frame_ns;
}

static bool has_names(struct live_annotator *annotator, size_t frame) {
    struct stack_samples samples =
        details_samples(&annotator->window.recording, frame, &annotator->hitches.buffer);
    bool has_all = true;
    for (size_t i = 0; has_all && i < samples.count; i++) {
        has_all = symbols_have_come(&samples.items[i].stack);
    }
    return has_all;
}

static void write_explanation(struct live_annotator *annotator, size_t frame) {
    const struct frame_window *window = &annotator->window;
    bool is_stutter = annotator->verdicts.items[frame].is_stutter;
    if (!number_known(column_value(window->pace.busy_ms, frame))) {
        return;
    }
    /* An empty one takes back a first judgement. */
    struct stutter stutter;
    bool is_slow = is_stutter || has_hitch(annotator, frame);
    if (is_slow) {
        hitches_explain(&annotator->hitches, frame, &stutter);
    }
    annotations_put_explanation(&annotator->annotations, frame, is_stutter,
                                is_slow ? &stutter.explanation : NULL);
}

/* `is_forced` does without the names that have not come. */
static void write_ready(struct live_annotator *annotator, bool is_forced) {
    size_t judged = annotator->last_frame_ns ? annotator->settled : annotator->verdicts.count;
    uint64_t revision = symbols_revision();
    if (!is_forced && !annotator->has_news && revision == annotator->names_revision) {
        return;
    }
    annotator->has_news = false;
    annotator->names_revision = revision;
    write_sites(annotator, is_forced);
    size_t first = annotator->first_due;
    annotator->first_due = SIZE_MAX;
    for (size_t frame = first; frame < annotator->verdicts.count; frame++) {
        struct verdict *verdict = &annotator->verdicts.items[frame];
        if (verdict->is_due && frame < judged && (is_forced || has_names(annotator, frame))) {
            write_explanation(annotator, frame);
            verdict->is_due = false;
        } else if (verdict->is_due) {
            annotator->first_due = MIN_OF(annotator->first_due, frame);
            annotator->has_news |= frame >= judged;
        }
    }
}

static void slide(struct live_annotator *annotator) {
    struct frame_window *window = &annotator->window;
    bool is_forced =
        annotator->verdicts.count >= MAX_FRAMES || window->bodies.total_bytes >= MAX_BYTES;
    judge_frames(annotator, is_forced);
    annotator->has_news = true; /* so that `first_due` is brought up to date */
    write_ready(annotator, is_forced);
    if (annotator->first_due < annotator->settled) {
        return;
    }
    size_t count = frame_window_count_excess(window, KEPT_FRAMES, KEPT_BYTES);
    if (!is_forced) {
        count = MIN_OF(count, annotator->settled - MIN_OF(annotator->settled, LOWS_NEIGHBOURS));
    }
    frame_window_drop(window, count);
    annotator->verdicts.count -= count;
    if (annotator->verdicts.count > 0) {
        memmove(annotator->verdicts.items, annotator->verdicts.items + count,
                annotator->verdicts.count * sizeof *annotator->verdicts.items);
    }
    annotator->settled -= MIN_OF(count, annotator->settled);
    annotator->first_due = 0;
}

static void add_frame(struct live_annotator *annotator, struct cursor body) {
    const struct recording *recording = &annotator->window.recording;
    struct verdict *verdict = ARRAY_PUSH(&annotator->verdicts);
    if (!verdict) {
        annotator->out.bytes.failed = true;
        return;
    }
    frame_window_add(&annotator->window, ENTRY_FRAME, body);
    annotator->verdicts.count = recording->frames.count;
    annotator->last_frame_ns = real_time_ns();
}

/* Samples are named even if their frame has left the window, since the viewer may still have it. */
static void add_detail(struct live_annotator *annotator, enum entry_type type, struct cursor body) {
    const struct recording *recording = &annotator->window.recording;
    if (!frame_window_add(&annotator->window, type, body)) {
        return;
    }
    size_t frame;
    if (recording_find(recording, cursor_number(&body), &frame) &&
        (has_hitch(annotator, frame) || annotator->verdicts.items[frame].is_stutter)) {
        make_due(annotator, frame);
    }
    struct stack_detail previous = {0};
    while (type == ENTRY_SAMPLES && cursor_left(&body)) {
        await_names(annotator,
                    details_read_sample(recording, &body, &previous, &(uint64_t){0}).stack);
    }
}

static void add_entry(struct live_annotator *annotator, uint64_t type, struct cursor body) {
    struct frame_window *window = &annotator->window;
    if (type == ENTRY_FRAME) {
        add_frame(annotator, body);
    } else if (type == ENTRY_SAMPLES || type == ENTRY_HITCH) {
        add_detail(annotator, (enum entry_type)type, body);
    } else if (type == ENTRY_COLUMN || type == ENTRY_MODULE) {
        frame_window_add(window, (enum entry_type)type, body);
    } else if (type == ENTRY_MESSAGE_STACK) {
        struct stack_detail previous = {0};
        cursor_number(&body);
        await_names(annotator, details_read_stack(&window->recording, &body, &previous));
    }
}

void live_annotator_add(struct live_annotator *annotator, const void *entries, size_t size) {
    struct cursor rest = {entries, (const char *)entries + size};
    for (struct packed_entry entry; entries_next(&rest, &entry);) {
        add_entry(annotator, entry.type, entry.body);
        if (annotator->verdicts.count >= annotator->slide_at_frames ||
            annotator->window.bodies.total_bytes >= annotator->slide_at_bytes) {
            slide(annotator);
            plan_slide(annotator);
        }
    }
}

static void hand_over(struct live_annotator *annotator, struct text *entries) {
    struct text *bytes = &annotator->out.bytes;
    entries->failed |= bytes->failed || annotator->window.reader.is_out_of_memory;
    text_append_bytes(entries, text_string(bytes), bytes->length);
    text_finish(bytes);
}

void live_annotator_take(struct live_annotator *annotator, struct text *entries) {
    int64_t last_ns = annotator->last_frame_ns;
    judge_frames(annotator, last_ns && real_time_ns() - last_ns >= QUIET_MS * NS_PER_MS);
    write_ready(annotator, false);
    hand_over(annotator, entries);
}

void live_annotator_flush(struct live_annotator *annotator, struct text *entries) {
    judge_frames(annotator, true);
    if (annotator->awaited.count > 0) {
        symbols_wait(LAST_WAIT_MS);
    }
    write_ready(annotator, true);
    hand_over(annotator, entries);
}

void live_annotator_destroy(struct live_annotator *annotator) {
    if (annotator) {
        frame_window_finish(&annotator->window);
        ARRAY_FINISH(&annotator->verdicts);
        id_map_finish(&annotator->awaited, NULL);
        hitches_finish(&annotator->hitches);
        annotations_finish(&annotator->annotations);
        entries_finish(&annotator->out);
        free(annotator);
    }
}
