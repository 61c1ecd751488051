#include "profiler/gl/timing/gpu_clock.h"

#include "base/guest.h"
#include "base/log.h"
#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "base/text.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/object_memory.h"
#include "profiler/gl/timing/test_draws.h"

#include <assert.h>

enum {
    MAX_EARLY_ENDS = 4,
    FILLER_QUERY = QUERY_RING_MAX_QUERIES - 2, /* the first of two */
};

_Static_assert(FILLER_QUERY >= 2 + MAX_EARLY_ENDS + MAX_OF(2 * GPU_MAX_SCOPES, (int)MAX_DRAW_SPANS),
               "each timestamp has a query");

static struct gpu_frame *open_frame(struct gpu_clock *clock) {
    return &clock->frames[query_ring_head(&clock->ring)];
}

/* Between passes each timestamp costs a flush, so frames are not timed for nothing. */
void gpu_clock_plan(struct gpu_clock *clock, struct gpu_plan plan) {
    assert(plan.method != GPU_BY_QUERIES || !clock->ring.has_yielded);
    assert(!plan.wants_spans || !(plan.wants_scopes || plan.is_between_passes));
    /* A frame that was not ended in this context is dropped. */
    clock->is_running = false;
    clock->depth = 0;
    if (plan.method == GPU_BY_FINISH) {
        query_ring_clear(&clock->ring);
    }
    bool is_due = !clock->shares_frames && plan.method == GPU_BY_QUERIES &&
                  (plan.wants_spans || plan.needs_time ||
                   head_start_is_due(&clock->head_start, real_time_ns()));
    /* The last slot is kept for spans, which would otherwise be timed by stalling a long queue. */
    if (query_ring_room(&clock->ring) < (plan.wants_spans ? 1U : 2U) ||
        (plan.is_between_passes && !is_due && !plan.wants_scopes)) {
        clock->plan = (struct gpu_plan){GPU_UNTIMED};
        return;
    }
    clock->plan = plan;
    clock->uses_groups &= !plan.is_between_passes;
    open_frame(clock)->issued = (struct issued_frame){
        .head_start_ms = is_due && plan.filler_draw_ms > 0
                             ? head_start_ms(&clock->head_start, plan.frame_ms)
                             : 0,
        .was_checked = is_due,
        .is_sampled = plan.wants_spans,
        .is_thrifty = plan.is_thrifty,
    };
}

/* Without memory, or where a flush would do harm, the frame is dropped. */
static size_t add_stamp(struct gpu_clock *clock) {
    struct gpu_frame *frame = open_frame(clock);
    if (frame->timer.kind == TIMER_QUERY &&
        (!clock->is_running ||
         !query_ring_get(&clock->ring, GL_HOLDER_TIMESTAMPS, frame->timer.count) ||
         (frame->timer.is_between_passes && gl_hazards(GL_HAZARDS_OF_WAITING)))) {
        clock->is_running = false;
        clock->plan = (struct gpu_plan){GPU_UNTIMED};
        return 0;
    }
    return timer_stamp(&frame->timer);
}

static void give_head_start(void *data) {
    struct gpu_clock *clock = data;
    struct issued_frame *issued = &open_frame(clock)->issued;
    struct own_span span = own_time_begin(DISTURBED_BY_TIMING);
    int64_t began_ns = real_time_ns();
    if (test_draws_are_harmless() &&
        query_ring_get(&clock->ring, GL_HOLDER_TIMESTAMPS, FILLER_QUERY) &&
        query_ring_get(&clock->ring, GL_HOLDER_TIMESTAMPS, FILLER_QUERY + 1)) {
        struct gl_guard guard = gl_guard_begin();
        clock->fillers.awaited_ms = 0;
        clock->fillers.timer = (struct timer){
            .kind = TIMER_QUERY,
            .queries = &clock->ring.queries[query_ring_head(&clock->ring)][FILLER_QUERY],
            .stamps_ms = clock->fillers.stamps_ms,
            .is_between_passes = clock->plan.is_between_passes,
        };
        clock->fillers.count = test_draws_keep_gpu_busy(
            issued->head_start_ms,
            head_start_filler_ms(&clock->head_start, clock->plan.filler_draw_ms),
            &clock->fillers.timer);
        gl_guard_end(guard);
    } else {
        issued->head_start_ms = 0;
    }
    issued->own_ms = ns_to_ms(real_time_ns() - began_ns);
    own_time_end(span);
}

void gpu_clock_take_fillers(struct gpu_clock *clock) {
    if (clock->fillers.count == 0 || !timer_is_ready(&clock->fillers.timer)) {
        return;
    }
    timer_read(&clock->fillers.timer);
    double ms = timer_elapsed_ms(&clock->fillers.timer);
    clock->head_start.filler_draw_ms = ms / (double)clock->fillers.count;
    clock->fillers.count = 0;
    /* Before vhud's wait, they kept the GPU from working beside the CPU. */
    own_time_add_on_gpu(DISTURBED_BY_TIMING, ms - clock->fillers.awaited_ms);
}

/* Starts a planned frame, unless it has started. Returns whether its scopes are to be timed. */
static bool start(struct gpu_clock *clock) {
    if (clock->plan.method != GPU_UNTIMED && !clock->is_running) {
        struct gpu_frame *frame = open_frame(clock);
        if (frame->issued.head_start_ms > 0) {
            guest_run(give_head_start, clock);
        }
        frame->scopes.method = clock->plan.method;
        frame->scopes.are_groups = clock->uses_groups;
        frame->scopes.began_ns = run_clock_ns();
        frame->scopes.count = 0;
        frame->scopes.left_out = 0;
        frame->span_edges = 0;
        frame->timer = (struct timer){
            .kind = clock->plan.method == GPU_BY_QUERIES ? TIMER_QUERY : TIMER_FINISH,
            .queries = clock->ring.queries[query_ring_head(&clock->ring)],
            .stamps_ms = frame->stamps_ms,
            .counts_only_rendering = true,
            .is_between_passes = clock->plan.is_between_passes,
        };
        clock->is_running = true;
        clock->has_ended = false;
        clock->early_ends = 0;
        clock->began_ns = real_time_ns();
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
    clock->has_ended = false;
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

void gpu_clock_add_span_edge(struct gpu_clock *clock, const struct draw_task *task) {
    struct gpu_frame *frame = open_frame(clock);
    if (gpu_clock_times_spans(clock) && frame->span_edges < MAX_DRAW_SPANS) {
        frame->spans_task = frame->span_edges ? frame->spans_task : *task;
        frame->edge_stamps[frame->span_edges++] = (uint16_t)add_stamp(clock);
    }
}

static bool has_earlier_frame_on_gpu(const struct gpu_clock *clock) {
    size_t last = (query_ring_head(&clock->ring) + GPU_FRAMES_IN_FLIGHT - 1) % GPU_FRAMES_IN_FLIGHT;
    return !query_ring_is_empty(&clock->ring) && !timer_is_ready(&clock->frames[last].timer);
}

/*
 * Asking about a query that has not been flushed can stall a threaded driver. So most frames ask
 * only whether the frame before is still on the GPU.
 */
static bool is_ahead_of_gpu(struct gpu_clock *clock) {
    const struct gpu_frame *frame = open_frame(clock);
    if (gl_hazards(GL_HAZARD_QUERY_BUFFER)) {
        return false;
    }
    if (frame->issued.was_checked && !gl_hazards(GL_HAZARDS_OF_WAITING)) {
        bool is_ahead = !queries_are_ready(frame->timer.queries, 1);
        gl_Flush();
        return is_ahead;
    }
    return has_earlier_frame_on_gpu(clock);
}

/* The time is taken last, since asking also waits for the driver's own thread to issue the frame.
 */
static void end_work(struct gpu_clock *clock) {
    struct gpu_frame *frame = open_frame(clock);
    frame->end_stamp = add_stamp(clock);
    if (clock->is_running && frame->timer.kind == TIMER_QUERY) {
        frame->issued.was_ahead = is_ahead_of_gpu(clock);
        frame->issued.issue_ms = ns_to_ms(real_time_ns() - clock->began_ns);
    }
    clock->has_ended = true;
}

static bool is_held_back(struct gpu_clock *clock) {
    const struct issued_frame *issued = &open_frame(clock)->issued;
    return clock->is_running && issued->was_ahead && issued->head_start_ms > 0 &&
           clock->fillers.awaited_ms == 0;
}

/* The app would otherwise be charged for this wait, in its own wait or in its present. */
static void wait_for_fillers(struct gpu_clock *clock) {
    struct gpu_frame *frame = open_frame(clock);
    struct own_span span = own_time_begin(DISTURBED_BY_TIMING);
    int64_t began_ns = real_time_ns();
    GL_BY_FEATURE(TIMER, GetQueryObjectui64v)
    (frame->timer.queries[0], GL_QUERY_RESULT, &(GLuint64){0});
    clock->fillers.awaited_ms = ns_to_ms(real_time_ns() - began_ns);
    own_time_end(span);
}

static void end_early(void *clock) {
    end_work(clock);
    if (is_held_back(clock)) {
        wait_for_fillers(clock);
    }
}

bool gpu_clock_before_wait(struct gpu_clock *clock) {
    if (!clock->is_running || clock->plan.method != GPU_BY_QUERIES || clock->has_ended ||
        clock->early_ends == MAX_EARLY_ENDS) {
        return false;
    }
    clock->early_ends++;
    guest_run(end_early, clock);
    return true;
}

void gpu_clock_end_frame(struct gpu_clock *clock, bool is_whole, uint64_t serial) {
    struct gpu_frame *frame = open_frame(clock);
    clock->shares_frames = !is_whole;
    clock->is_running &= is_whole || clock->plan.wants_spans;
    while (clock->is_running && clock->depth > 0) {
        close_scope(clock);
    }
    if (clock->is_running && !clock->has_ended) {
        end_work(clock);
    }
    if (is_held_back(clock) && !gl_hazards(GL_HAZARDS_OF_WAITING | GL_HAZARD_QUERY_BUFFER) &&
        !has_earlier_frame_on_gpu(clock)) {
        wait_for_fillers(clock);
    }
    if (clock->is_running && frame->span_edges > 0 && frame->spans_task.is_hurried &&
        !gl_hazards(GL_HAZARDS_OF_WAITING)) {
        timer_wait_for_gpu(DISTURBED_BY_SAMPLING);
    }
    if (clock->is_running) {
        frame->is_whole = is_whole && !clock->plan.wants_spans;
        frame->scopes.serial = serial;
        query_ring_push(&clock->ring);
    }
    /* A frame that is dropped must pause the head starts too. */
    if (clock->plan.method == GPU_BY_QUERIES && (clock->is_running || frame->issued.own_ms > 0)) {
        head_start_note_frame(&clock->head_start, frame->issued, real_time_ns());
    }
    clock->is_running = false;
    clock->plan = (struct gpu_plan){0};
    clock->uses_groups = clock->has_seen_group;
    clock->has_seen_group = false;
}

/* GL_GPU_DISJOINT would tell, but it is the app's to read. */
static bool clock_has_jumped(const struct gpu_frame *frame) {
    const double max_frame_ms = 10000;
    const double *stamps = frame->stamps_ms;
    for (size_t i = 1; i < frame->timer.count; i++) {
        if (!(stamps[i] >= stamps[i - 1] && stamps[i] - stamps[0] < max_frame_ms)) {
            return true;
        }
    }
    return false;
}

static double stamp_ms(const struct gpu_frame *frame, size_t stamp) {
    return frame->stamps_ms[MIN_OF(stamp, frame->end_stamp)] - frame->stamps_ms[0];
}

/* A wait for the GPU also times the driver's own work, unless that is the rendering. */
static void compute_scopes(struct gpu_clock *clock, struct gpu_frame *frame) {
    struct gpu_scopes *scopes = &frame->scopes;
    scopes->frame_ms = stamp_ms(frame, frame->end_stamp);
    scopes->is_upper_bound = frame->timer.kind == TIMER_QUERY
                                 ? !head_start_note_time(&clock->head_start, frame->issued,
                                                         scopes->frame_ms, real_time_ns())
                                 : !gl_current->quirks.renders_on_cpu;
    for (size_t i = 0; i < scopes->count; i++) {
        const size_t *ends = frame->scope_stamps[i];
        scopes->items[i].start_ms = stamp_ms(frame, ends[0]);
        scopes->items[i].ms = stamp_ms(frame, ends[1]) - stamp_ms(frame, ends[0]);
    }
}

static void report_spans(const struct gpu_frame *frame) {
    double ms[MAX_DRAW_SPANS];
    for (size_t i = 0; i < frame->span_edges; i++) {
        size_t end = i + 1 < frame->span_edges ? frame->edge_stamps[i + 1] : frame->end_stamp;
        ms[i] = stamp_ms(frame, end) - stamp_ms(frame, frame->edge_stamps[i]);
    }
    sampled_frame_add_stamped_spans(&frame->spans_task, ms, frame->span_edges,
                                    frame->scopes.is_upper_bound);
}

const struct gpu_scopes *gpu_clock_take_ready(struct gpu_clock *clock, uint64_t serial) {
    while (!query_ring_is_empty(&clock->ring)) {
        struct gpu_frame *frame = &clock->frames[query_ring_tail(&clock->ring)];
        if (!timer_is_ready(&frame->timer)) {
            break;
        }
        timer_read(&frame->timer);
        query_ring_pop(&clock->ring);
        clock->latency = serial - frame->scopes.serial;
        if (clock_has_jumped(frame)) {
            continue;
        }
        compute_scopes(clock, frame);
        if (frame->span_edges > 0) {
            report_spans(frame);
        }
        if (frame->is_whole) {
            return &frame->scopes;
        }
    }
    return NULL;
}

/* Few frames of a long queue have timestamps, so the oldest of those may be one of its newest. */
uint64_t gpu_clock_frames_behind(const struct gpu_clock *clock, uint64_t serial) {
    if (query_ring_is_empty(&clock->ring)) {
        return 0;
    }
    return MAX_OF(serial - clock->frames[query_ring_tail(&clock->ring)].scopes.serial,
                  clock->latency);
}

void gpu_clock_yield(struct gpu_clock *clock, GLuint name) {
    if (gl_own_holder(GL_OBJECT_QUERY, name) == GL_HOLDER_TIMESTAMPS) {
        log_debug(LOG_APP, "it uses vhud's query %u, so its frames get no more timestamps", name);
        query_ring_yield(&clock->ring, GL_HOLDER_TIMESTAMPS);
        clock->fillers.count = 0;
        gpu_clock_plan(clock, (struct gpu_plan){GPU_UNTIMED});
    }
}
