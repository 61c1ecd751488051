#include "profiler/gl/timing/clock.h"

#include "base/run_clock.h"
#include "profiler/gl/usage/usage.h"

#include <string.h>

void gpu_clock_plan(struct gpu_clock *clock, struct gpu_plan plan) {
    /* A frame that was not ended in this context is dropped. */
    clock->is_running = false;
    clock->depth = 0;
    clock->read = plan.method == GPU_BY_FINISH ? clock->begun : clock->read;
    clock->plan = clock->begun - clock->read < GPU_RING ? plan : (struct gpu_plan){0};
}

static struct gpu_frame *open_frame(struct gpu_clock *clock) {
    return &clock->frames[clock->begun % GPU_RING];
}

static size_t add_mark(struct gpu_clock *clock) {
    struct gpu_frame *frame = open_frame(clock);
    if (frame->timer.kind == TIMER_QUERY && !frame->queries[frame->timer.count]) {
        GL_BY_FEATURE(TIMER, GenQueries)(1, &frame->queries[frame->timer.count]);
    }
    return timer_stamp(&frame->timer);
}

static bool start(struct gpu_clock *clock) {
    if (clock->plan.method != GPU_UNTIMED && !clock->is_running) {
        struct gpu_frame *frame = open_frame(clock);
        frame->scopes.method = clock->plan.method;
        frame->scopes.are_groups = clock->uses_groups;
        frame->scopes.began_ns = run_clock_ns();
        frame->scopes.count = 0;
        frame->scopes.left_out = 0;
        frame->timer = (struct timer){
            .kind = clock->plan.method == GPU_BY_QUERIES ? TIMER_QUERY : TIMER_FINISH,
            .queries = frame->queries,
            .stamps_ms = frame->marks_ms,
            .counts_only_rendering = true,
        };
        clock->is_running = true;
        add_mark(clock);
    }
    return clock->is_running && clock->plan.wants_scopes;
}

static void open_scope(struct gpu_clock *clock, const char *name, GLsizei length) {
    struct gpu_frame *frame = open_frame(clock);
    int depth = clock->depth++;
    if (depth >= GPU_MAX_DEPTH) {
        return;
    }
    clock->open[depth] = frame->scopes.count;
    if (frame->scopes.count == GPU_MAX_SCOPES) {
        frame->scopes.left_out++;
        return;
    }
    frame->scope_marks[frame->scopes.count][0] = add_mark(clock);
    struct gpu_scope *scope = &frame->scopes.items[frame->scopes.count++];
    scope->depth = depth;
    text_format(scope->name, sizeof scope->name, "%.*s",
                text_length_within(length, sizeof scope->name), name ? name : "");
}

static void close_scope(struct gpu_clock *clock) {
    if (clock->depth > 0 && --clock->depth < GPU_MAX_DEPTH &&
        clock->open[clock->depth] < GPU_MAX_SCOPES) {
        open_frame(clock)->scope_marks[clock->open[clock->depth]][1] = add_mark(clock);
    }
}

void gpu_clock_render_to(struct gpu_clock *clock, GLuint framebuffer) {
    if (!start(clock) || clock->uses_groups || (clock->depth && framebuffer == clock->target)) {
        return;
    }
    struct gl_resource held = gl_object_memory_find(GL_OBJECT_FRAMEBUFFER, framebuffer);
    struct gl_resource_words words = gl_resource_describe(&held);
    close_scope(clock);
    open_scope(clock,
               !framebuffer                         ? "window"
               : framebuffer == GPU_CLOCK_NO_TARGET ? "compute"
               : held.label[0]                      ? held.label
                                                    : words.name,
               -1);
    clock->target = framebuffer;
}

void gpu_clock_push_group(const char *name, GLsizei length) {
    struct usage *usage = usage_of_state();
    if (!usage) {
        return;
    }
    struct gpu_clock *clock = &usage->gpu_clock;
    clock->has_seen_group = true;
    if (clock->plan.wants_scopes && clock->uses_groups && start(clock)) {
        open_scope(clock, name, length);
    }
}

void gpu_clock_pop_group(void) {
    struct usage *usage = usage_of_state();
    if (usage && usage->gpu_clock.is_running && usage->gpu_clock.uses_groups) {
        close_scope(&usage->gpu_clock);
    }
}

/* The disjoint flag is the app's to read. A clock that jumped shows as time out of order. */
static bool work_out_scopes(struct gpu_frame *frame) {
    const double longest_ms = 10000;
    const double *marks = frame->marks_ms;
    for (size_t mark = 1; mark < frame->timer.count; mark++) {
        if (!(marks[mark] >= marks[mark - 1] && marks[mark] - marks[0] < longest_ms)) {
            return false;
        }
    }
    frame->scopes.frame_ms = marks[frame->timer.count - 1] - marks[0];
    for (size_t i = 0; i < frame->scopes.count; i++) {
        const size_t *ends = frame->scope_marks[i];
        frame->scopes.items[i].start_ms = marks[ends[0]] - marks[0];
        frame->scopes.items[i].ms = marks[ends[1]] - marks[ends[0]];
    }
    return true;
}

void gpu_clock_end_frame(struct gpu_clock *clock, bool is_whole, uint64_t serial) {
    if (clock->is_running && is_whole) {
        while (clock->depth > 0) {
            close_scope(clock);
        }
        add_mark(clock);
        open_frame(clock)->scopes.serial = serial;
        clock->begun++;
    }
    clock->is_running = false;
    clock->plan = (struct gpu_plan){0};
    clock->uses_groups = clock->has_seen_group;
    clock->has_seen_group = false;
}

const struct gpu_scopes *gpu_clock_take_ready(struct gpu_clock *clock) {
    while (clock->read < clock->begun) {
        struct gpu_frame *frame = &clock->frames[clock->read % GPU_RING];
        /* With a query buffer bound, the results would be written into it. */
        if (frame->scopes.method == GPU_BY_QUERIES &&
            (usage_buffer_at(GL_QUERY_BUFFER) || !timer_is_ready(&frame->timer))) {
            break;
        }
        timer_read(&frame->timer);
        clock->read++;
        if (work_out_scopes(frame)) {
            return &frame->scopes;
        }
    }
    return NULL;
}

static bool owns(const struct gpu_clock *clock, GLuint name) {
    for (const struct gpu_frame *frame = clock->frames; frame < clock->frames + GPU_RING; frame++) {
        for (size_t mark = 0; mark < GPU_MAX_MARKS && frame->queries[mark]; mark++) {
            if (frame->queries[mark] == name) {
                return true;
            }
        }
    }
    return false;
}

void gpu_clock_yield(struct gpu_clock *clock, GLuint name) {
    if (!owns(clock, name)) {
        return;
    }
    for (struct gpu_frame *frame = clock->frames; frame < clock->frames + GPU_RING; frame++) {
        GL_BY_FEATURE(TIMER, DeleteQueries)(GPU_MAX_MARKS, frame->queries);
    }
    memset(clock, 0, sizeof *clock);
    clock->has_yielded = true;
}
