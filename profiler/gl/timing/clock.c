#include "profiler/gl/timing/clock.h"

#include "base/real_time.h"
#include "base/run_clock.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/wait.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/gl/timing/timer.h"
#include "profiler/gl/usage/usage.h"

#include <string.h>

bool gpu_clock_has_queries(struct gpu_clock *clock) {
    if (clock->has_queries == 0) {
        struct gl_guard guard = gl_guard_begin();
        clock->has_queries = timer_has_queries() ? 1 : -1;
        gl_guard_end(guard);
    }
    return clock->has_queries > 0 && !clock->has_yielded;
}

void gpu_clock_plan(struct gpu_clock *clock, struct gpu_plan plan) {
    /* A frame that was not ended in this context is dropped. */
    clock->is_running = false;
    clock->depth = 0;
    clock->waits_ms = 0;
    clock->read = plan.method == GPU_BY_FINISH ? clock->begun : clock->read;
    clock->plan = clock->begun - clock->read < GPU_RING ? plan : (struct gpu_plan){0};
}

static struct gpu_frame *open_frame(struct gpu_clock *clock) {
    return &clock->frames[clock->begun % GPU_RING];
}

/* Without queries, the GPU's time is taken to be that in rendering calls and in waits for it. */
static double finish_and_read_clock(struct gpu_clock *clock) {
    if (gl_hazards(GL_HAZARDS_OF_WAITING)) {
        return UNKNOWN;
    }
    int64_t began_ns = real_time_ns();
    gl_wait();
    clock->waits_ms += ns_to_ms(real_time_ns() - began_ns);
    return clock->waits_ms + call_clock_rendering_ms();
}

static size_t add_mark(struct gpu_clock *clock) {
    struct gpu_frame *frame = open_frame(clock);
    size_t mark = frame->mark_count++;
    if (clock->plan.method == GPU_BY_FINISH) {
        frame->marks_ms[mark] = finish_and_read_clock(clock);
        return mark;
    }
    if (!frame->queries[mark]) {
        GL_BY_FEATURE(TIMER, GenQueries)(1, &frame->queries[mark]);
    }
    GL_BY_FEATURE(TIMER, QueryCounter)(frame->queries[mark], GL_TIMESTAMP);
    return mark;
}

static bool start(struct gpu_clock *clock) {
    if (clock->plan.method != GPU_UNTIMED && !clock->is_running) {
        struct gpu_frame *frame = open_frame(clock);
        frame->scopes.method = clock->plan.method;
        frame->scopes.are_groups = clock->uses_groups;
        frame->scopes.began_ns = run_clock_ns();
        frame->scopes.count = 0;
        frame->scopes.left_out = 0;
        frame->mark_count = 0;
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

static bool read_queries(struct gpu_frame *frame) {
    GLuint is_ready = false;
    GL_BY_FEATURE(TIMER, GetQueryObjectuiv)
    (frame->queries[frame->mark_count - 1], GL_QUERY_RESULT_AVAILABLE, &is_ready);
    gl_GetQueryObjectui64v_type *read = GL_BY_FEATURE(TIMER, GetQueryObjectui64v);
    GLuint64 first_ns = 0;
    for (size_t mark = 0; is_ready && mark < frame->mark_count; mark++) {
        GLuint64 ns = 0;
        read(frame->queries[mark], GL_QUERY_RESULT, &ns);
        first_ns = mark ? first_ns : ns;
        frame->marks_ms[mark] = ns_to_ms((int64_t)(ns - first_ns));
    }
    return is_ready;
}

/* The disjoint flag is the app's to read. A clock that jumped shows as time out of order. */
static bool work_out_scopes(struct gpu_frame *frame) {
    const double longest_ms = 10000;
    const double *marks = frame->marks_ms;
    for (size_t mark = 1; mark < frame->mark_count; mark++) {
        if (!(marks[mark] >= marks[mark - 1] && marks[mark] - marks[0] < longest_ms)) {
            return false;
        }
    }
    frame->scopes.frame_ms = marks[frame->mark_count - 1] - marks[0];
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
            (usage_buffer_at(GL_QUERY_BUFFER) || !read_queries(frame))) {
            break;
        }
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
