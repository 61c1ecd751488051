#include "profiler/gl/sampling/sampled_draws.h"

#include "base/guest.h"
#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "gl/hazards.h"
#include "profiler/gl/sampling/draw_state.h"
#include "profiler/gl/sampling/probe.h"
#include "profiler/gl/timing/calibration.h"
#include "profiler/gl/usage/usage.h"

#include <stdlib.h>

/* One context's. */
struct sampled_draws {
    struct draw_task task;   /* of the last draw that was watched */
    uint64_t unwatched_from; /* by the context's count of its draws */
    int64_t began_ns;
    bool is_own; /* its surface is the one that is sampled */
    bool has_open_span;
    struct probe probe; /* if it was begun before the draw under way */
    struct stamped_probes stamped;
};

static void issue(const void *draw) {
    gl_draw_issue(draw);
}

static void issue_start(const void *draw) {
    gl_draw_issue_start(draw);
}

struct repeated_draw sampled_draws_repeat(const struct gl_draw *draw) {
    return (struct repeated_draw){issue, issue_start, draw, gl_draw_triangles(draw)};
}

/* A refusal ends the frame's sampling. */
static bool is_refused(struct draw_task *task) {
    const char *refusal = gl_hazard_reason(
        gl_hazards(GL_HAZARDS_OF_CALLS | GL_HAZARD_SUBROUTINES | GL_HAZARDS_OF_WAITING));
    if (refusal) {
        sampled_frame_refuse(task, refusal);
        task->phase = SAMPLER_IDLE;
    }
    return refusal != NULL;
}

/* Returns how long that took. */
static double wait_for_gpu(struct draw_task *task) {
    return is_refused(task) ? 0 : timer_wait_for_gpu(DISTURBED_BY_SAMPLING);
}

static void close_span(struct sampled_draws *draws) {
    if (draws->has_open_span) {
        draws->has_open_span = false;
        sampled_frame_add_to_span(&draws->task, wait_for_gpu(&draws->task));
    }
}

static void count_unwatched(struct usage *usage, const struct sampled_draws *draws) {
    if (usage->next_sampled_draw > 0 && usage->draws > draws->unwatched_from) {
        sampled_frame_skip(&draws->task, (size_t)(usage->draws - draws->unwatched_from));
    }
    usage->next_sampled_draw = 0;
}

static void take_task(struct usage *usage, struct sampled_draws *draws, struct sampled_frame *own) {
    uint64_t last_frame = draws->task.ticket.frame;
    count_unwatched(usage, draws);
    draws->task = sampled_frame_next_draw(own, gl_current->number, programs_bound_id(),
                                          own && gpu_clock_times_spans(&usage->gpu_clock));
    draws->is_own = own != NULL;
    draws->has_open_span &= draws->task.ticket.frame == last_frame;
    if (own && draws->task.unwatched > 0) {
        draws->unwatched_from = usage->draws + 1;
        usage->next_sampled_draw = draws->unwatched_from + draws->task.unwatched;
    }
}

/* NULL if the probe is to wait for the GPU instead. */
static const struct timer_calibration *find_calibration(enum timer_kind setting) {
    struct usage *usage = gl_current->usage;
    struct timer_facts *facts = &usage->timer_facts;
    bool can_stamp = !usage->gpu_clock.ring.has_yielded &&
                     !gl_hazards(GL_HAZARDS_OF_CALLS | GL_HAZARD_QUERY_BUFFER) &&
                     calibration_ensure(facts, setting, 0, 0) == STAMPS_ANYWHERE;
    return can_stamp && facts->calibration.kind == TIMER_QUERY ? &facts->calibration : NULL;
}

static struct probe begin_probe(struct sampled_draws *draws, bool is_before_draw) {
    struct own_span span = own_time_begin(DISTURBED_BY_SAMPLING);
    const struct timer_calibration *calibration = find_calibration(draws->task.timer_setting);
    struct probe probe =
        calibration ? probe_begin(&draws->stamped, calibration, is_before_draw) : (struct probe){0};
    own_time_end(span);
    return probe;
}

static void probe(struct sampled_draws *draws, const struct repeated_draw *draw,
                  struct probe_order order) {
    bool is_begun = draws->probe.stamped && find_calibration(draws->task.timer_setting);
    struct probe begun = is_begun ? draws->probe : begin_probe(draws, false);
    struct own_span span = own_time_begin(DISTURBED_BY_SAMPLING);
    probe_run(begun, draw, order, draws->is_own && !order.is_hurried);
    own_time_end(span);
}

static bool opens_apps_timer(const struct usage *usage) {
    return usage->first_timed_draw == usage->draws + 1 &&
           gl_hazards(GL_HAZARDS_OF_REPEATING) == GL_HAZARD_TIMING_QUERY;
}

/*
 * The app's timer query would count a probe. But one that has had nothing to time so far can begin
 * again after the probe, which then has to come before the draw.
 */
static void probe_ahead(struct sampled_draws *draws, const struct repeated_draw *draw) {
    struct probe_order order = sampled_frame_weigh(&draws->task, UNKNOWN);
    if (order.strata) {
        GLint query = 0;
        GL_BY_FEATURE(TIMER, GetQueryiv)(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &query);
        GL_BY_FEATURE(TIMER, EndQuery)(GL_TIME_ELAPSED);
        if (!draws->task.is_stamped) {
            wait_for_gpu(&draws->task);
        }
        probe(draws, draw, order);
        GL_BY_FEATURE(TIMER, BeginQuery)(GL_TIME_ELAPSED, (GLuint)query);
    }
    draws->task.phase = SAMPLER_IDLE;
}

bool sampled_draws_begin(struct sampled_frame *own, const struct repeated_draw *draw) {
    struct usage *usage = usage_current();
    if (usage && !gl_current->sampled_draws) {
        gl_current->sampled_draws = calloc(1, sizeof *gl_current->sampled_draws);
    }
    struct sampled_draws *draws = usage ? gl_current->sampled_draws : NULL;
    if (!draws) {
        return false;
    }
    struct draw_task *task = &draws->task;
    take_task(usage, draws, own);
    draws->probe = (struct probe){0};
    if (task->phase == SAMPLER_PROBING && draw && opens_apps_timer(usage)) {
        probe_ahead(draws, draw);
    }
    if (task->phase == SAMPLER_IDLE) {
        return false;
    }
    if (!task->is_stamped && !draws->has_open_span) {
        wait_for_gpu(task);
    } else if (task->phase == SAMPLER_TIMING_SPANS && task->draw == 0 && !is_refused(task)) {
        gpu_clock_add_span_edge(&usage->gpu_clock, task);
    } else if (task->phase == SAMPLER_PROBING && task->is_stamped) {
        draws->probe = begin_probe(draws, true);
    }
    draws->began_ns = real_time_ns();
    return task->phase == SAMPLER_PROBING;
}

/* The time between the draws is the app's. */
static void add_to_span(struct sampled_draws *draws, double call_ms) {
    if (!draws->task.is_stamped) {
        sampled_frame_add_to_span(&draws->task, call_ms);
        draws->has_open_span = true;
    }
    if (draws->task.ends_span && draws->task.is_stamped) {
        gpu_clock_add_span_edge(&gl_current->usage->gpu_clock, &draws->task);
    } else if (draws->task.ends_span) {
        close_span(draws);
    }
}

static void note_state(const struct draw_task *task) {
    if (task->wants_state) {
        struct own_span span = own_time_begin(DISTURBED_BY_SAMPLING);
        sampled_frame_note_state(task, draw_state_id());
        own_time_end(span);
    }
}

static void probe_if_picked(struct sampled_draws *draws, const struct repeated_draw *draw,
                            const char *why_not, double call_ms) {
    struct draw_task *task = &draws->task;
    double ms = task->is_stamped ? UNKNOWN : call_ms + wait_for_gpu(task);
    struct probe_order order = sampled_frame_weigh(task, ms);
    if (order.strata && task->phase != SAMPLER_IDLE && draw) {
        probe(draws, draw, order);
    } else if (order.strata && task->phase != SAMPLER_IDLE) {
        sampled_frame_add_result(&(struct probe_result){order, why_not});
    }
}

void sampled_draws_end(const struct repeated_draw *draw, const char *why_not) {
    struct sampled_draws *draws = gl_current ? gl_current->sampled_draws : NULL;
    if (!draws || draws->task.phase == SAMPLER_IDLE) {
        return;
    }
    double call_ms = ns_to_ms(real_time_ns() - draws->began_ns);
    if (draws->task.phase == SAMPLER_TIMING_SPANS) {
        add_to_span(draws, call_ms);
        note_state(&draws->task);
    } else {
        probe_if_picked(draws, draw, why_not, call_ms);
    }
    draws->task.phase = SAMPLER_IDLE;
}

static void pause_draws(void *draws) {
    count_unwatched(gl_current->usage, draws);
    close_span(draws);
}

void sampled_draws_pause(void) {
    struct sampled_draws *draws = gl_current ? gl_current->sampled_draws : NULL;
    if (draws && (draws->has_open_span || gl_current->usage->next_sampled_draw > 0)) {
        guest_run(pause_draws, draws);
    }
}

/* Once the app has taken the name of one of vhud's queries, they are all gone. */
void sampled_draws_collect(void) {
    if (gl_current->sampled_draws && !gl_current->usage->gpu_clock.ring.has_yielded) {
        stamped_probes_take_ready(&gl_current->sampled_draws->stamped);
    }
}
