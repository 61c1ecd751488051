#include "profiler/gl/timing/gpu_clock.h"

#include "base/log.h"
#include "base/run_clock.h"
#include "base/text.h"
#include "gl/object_memory.h"

#include <assert.h>

void gpu_clock_plan(struct gpu_clock *clock, struct gpu_plan plan) {
    assert(plan.method != GPU_BY_QUERIES || !clock->ring.has_yielded);
    /* A frame that was not ended in this context is dropped. */
    clock->is_running = false;
    clock->depth = 0;
    if (plan.method == GPU_BY_FINISH) {
        query_ring_clear(&clock->ring);
    }
    clock->plan = query_ring_is_full(&clock->ring) ? (struct gpu_plan){GPU_UNTIMED} : plan;
}

static struct gpu_frame *open_frame(struct gpu_clock *clock) {
    return &clock->frames[query_ring_head(&clock->ring)];
}

static size_t add_stamp(struct gpu_clock *clock) {
    struct gpu_frame *frame = open_frame(clock);
    if (frame->timer.kind == TIMER_QUERY &&
        !query_ring_get(&clock->ring, GL_HOLDER_TIMESTAMPS, frame->timer.count)) {
        /* Without memory the frame is dropped. */
        clock->is_running = false;
        clock->plan = (struct gpu_plan){GPU_UNTIMED};
        return 0;
    }
    return timer_stamp(&frame->timer);
}

/* Starts a planned frame, unless it has started. Returns whether its scopes are to be timed. */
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
            .queries = clock->ring.queries[query_ring_head(&clock->ring)],
            .stamps_ms = frame->stamps_ms,
            .counts_only_rendering = true,
        };
        clock->is_running = true;
        add_stamp(clock);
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
    frame->scope_stamps[frame->scopes.count][0] = add_stamp(clock);
    struct gpu_scope *scope = &frame->scopes.items[frame->scopes.count++];
    scope->depth = depth;
    text_format(scope->name, sizeof scope->name, "%.*s",
                text_length_within(length, sizeof scope->name), name ? name : "");
}

static void close_scope(struct gpu_clock *clock) {
    if (clock->depth > 0 && --clock->depth < GPU_MAX_DEPTH &&
        clock->open[clock->depth] < GPU_MAX_SCOPES) {
        open_frame(clock)->scope_stamps[clock->open[clock->depth]][1] = add_stamp(clock);
    }
}

void gpu_clock_render_to(struct gpu_clock *clock, GLuint framebuffer) {
    if (!start(clock) || clock->uses_groups || (clock->depth && framebuffer == clock->target)) {
        return;
    }
    struct gl_resource resource = gl_object_memory_find(GL_OBJECT_FRAMEBUFFER, framebuffer);
    struct gl_resource_text words = gl_resource_describe(&resource);
    close_scope(clock);
    open_scope(clock,
               !framebuffer                         ? "window"
               : framebuffer == GPU_CLOCK_NO_TARGET ? "compute"
               : resource.label[0]                  ? resource.label
                                                    : words.name,
               -1);
    clock->target = framebuffer;
}

void gpu_clock_push_group(struct gpu_clock *clock, const char *name, GLsizei length) {
    clock->has_seen_group = true;
    if (clock->plan.wants_scopes && clock->uses_groups && start(clock)) {
        open_scope(clock, name, length);
    }
}

void gpu_clock_pop_group(struct gpu_clock *clock) {
    if (clock->is_running && clock->uses_groups) {
        close_scope(clock);
    }
}

/* False if the GPU's clock jumped. GL_GPU_DISJOINT would tell, but it is the app's to read. */
static bool compute_scopes(struct gpu_frame *frame) {
    const double max_frame_ms = 10000;
    const double *stamps = frame->stamps_ms;
    for (size_t i = 1; i < frame->timer.count; i++) {
        if (!(stamps[i] >= stamps[i - 1] && stamps[i] - stamps[0] < max_frame_ms)) {
            return false;
        }
    }
    frame->scopes.frame_ms = stamps[frame->timer.count - 1] - stamps[0];
    for (size_t i = 0; i < frame->scopes.count; i++) {
        const size_t *ends = frame->scope_stamps[i];
        frame->scopes.items[i].start_ms = stamps[ends[0]] - stamps[0];
        frame->scopes.items[i].ms = stamps[ends[1]] - stamps[ends[0]];
    }
    return true;
}

void gpu_clock_end_frame(struct gpu_clock *clock, bool is_whole, uint64_t serial) {
    if (clock->is_running && is_whole) {
        while (clock->depth > 0) {
            close_scope(clock);
        }
        add_stamp(clock);
    }
    if (clock->is_running && is_whole) {
        open_frame(clock)->scopes.serial = serial;
        query_ring_push(&clock->ring);
    }
    clock->is_running = false;
    clock->plan = (struct gpu_plan){0};
    clock->uses_groups = clock->has_seen_group;
    clock->has_seen_group = false;
}

const struct gpu_scopes *gpu_clock_take_ready(struct gpu_clock *clock) {
    while (!query_ring_is_empty(&clock->ring)) {
        struct gpu_frame *frame = &clock->frames[query_ring_tail(&clock->ring)];
        if (!timer_is_ready(&frame->timer)) {
            break;
        }
        timer_read(&frame->timer);
        query_ring_pop(&clock->ring);
        if (compute_scopes(frame)) {
            return &frame->scopes;
        }
    }
    return NULL;
}

void gpu_clock_yield(struct gpu_clock *clock, GLuint name) {
    if (gl_own_holder(GL_OBJECT_QUERY, name) == GL_HOLDER_TIMESTAMPS) {
        log_debug(LOG_APP, "it uses vhud's query %u, so its frames get no more timestamps", name);
        query_ring_yield(&clock->ring, GL_HOLDER_TIMESTAMPS);
        gpu_clock_plan(clock, (struct gpu_plan){GPU_UNTIMED});
    }
}
