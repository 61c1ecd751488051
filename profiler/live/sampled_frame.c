#include "profiler/live/sampled_frame.h"

#include "base/fork.h"
#include "base/number.h"
#include "base/slow_path.h"

#include <pthread.h>
#include <string.h>

enum {
    WAITED_SPANS = 32, /* a wait costs far more than a timestamp */
    MAX_UNWATCHED = 1 << 24,
};

/* It is never held across a call to the driver. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sampled_frame *frames;
static _Atomic(struct sampled_frame *) adopter;
static uint64_t serials;

static void reset_in_child(void) {
    pthread_mutex_init(&lock, NULL);
}

/* A draw with no surface is plain, and so unseen, unless the slow path is on. */
static void set_adopter(struct sampled_frame *frame) {
    slow_path_change_light(adopter != NULL, frame != NULL);
    adopter = frame;
}

bool sampled_frame_has_adopter(void) {
    return adopter != NULL;
}

void sampled_frame_begin(struct sampled_frame *frame, enum sampler_phase phase) {
    fork_add_reset(reset_in_child);
    pthread_mutex_lock(&lock);
    if (!frame->ticket.surface) {
        frame->ticket.surface = ++serials;
        frame->next = frames;
        frames = frame;
    }
    frame->ticket.frame = ++serials;
    frame->refusal = NULL;
    for (struct lane *lane = frame->lanes; lane < frame->lanes + MAX_LANES; lane++) {
        lane->draws = 0;
        lane->span = 0;
        if (phase == SAMPLER_TIMING_SPANS) {
            lane->last_spans = lane->spans.count ? lane->spans : lane->last_spans;
            lane->spans.count = 0;
            lane->is_awaited = false;
        }
    }
    if (phase == SAMPLER_TIMING_SPANS) {
        frame->spans_frame = frame->ticket.frame;
    }
    if (frame->adopts_draws) {
        set_adopter(frame);
    }
    frame->phase = phase;
    pthread_mutex_unlock(&lock);
}

static void stop(struct sampled_frame *frame) {
    frame->phase = SAMPLER_IDLE;
    if (adopter == frame) {
        set_adopter(NULL);
    }
}

size_t sampled_frame_end(struct sampled_frame *frame) {
    size_t draws = 0;
    pthread_mutex_lock(&lock);
    for (struct lane *lane = frame->lanes; lane < frame->lanes + MAX_LANES; lane++) {
        draws += lane->draws;
        if (frame->phase == SAMPLER_TIMING_SPANS) {
            draw_spans_fit(&lane->spans, lane->draws);
        }
    }
    stop(frame);
    pthread_mutex_unlock(&lock);
    return draws;
}

bool sampled_frame_awaits_spans(struct sampled_frame *frame) {
    bool awaits = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_LANES; i++) {
        awaits |= frame->lanes[i].is_awaited;
    }
    pthread_mutex_unlock(&lock);
    return awaits;
}

size_t sampled_frame_take_results(struct sampled_frame *frame, struct probe_result *results) {
    pthread_mutex_lock(&lock);
    size_t count = frame->result_count;
    memcpy(results, frame->results, count * sizeof *results);
    frame->result_count = 0;
    pthread_mutex_unlock(&lock);
    return count;
}

void sampled_frame_forget(struct sampled_frame *frame) {
    if (!frame->ticket.surface) {
        return;
    }
    pthread_mutex_lock(&lock);
    stop(frame);
    struct sampled_frame **link = &frames;
    while (*link != frame) {
        link = &(*link)->next;
    }
    *link = frame->next;
    frame->ticket.surface = 0;
    frame->result_count = 0;
    for (size_t i = 0; i < MAX_LANES; i++) {
        frame->lanes[i].is_awaited = false;
    }
    pthread_mutex_unlock(&lock);
}

static struct sampled_frame *find(struct sample_ticket ticket) {
    struct sampled_frame *frame = frames;
    while (frame && frame->ticket.surface != ticket.surface) {
        frame = frame->next;
    }
    return frame;
}

static struct sampled_frame *find_under_way(struct sample_ticket ticket) {
    struct sampled_frame *frame = find(ticket);
    return frame && frame->phase != SAMPLER_IDLE && frame->ticket.frame == ticket.frame ? frame
                                                                                        : NULL;
}

/* A new context takes the first unused lane, or else one that has yet to draw. */
static struct lane *find_lane(struct sampled_frame *frame, unsigned context) {
    struct lane *free_lane = NULL;
    for (struct lane *lane = frame->lanes; lane < frame->lanes + MAX_LANES; lane++) {
        if (lane->context == context) {
            return lane;
        }
        free_lane = lane->draws == 0 && (!free_lane || free_lane->context) ? lane : free_lane;
    }
    if (frame->phase != SAMPLER_TIMING_SPANS) {
        return NULL;
    }
    if (free_lane) {
        *free_lane = (struct lane){context};
    } else {
        frame->refusal = "it draws one frame in more than four contexts";
    }
    return free_lane;
}

/* The frame's count of draws says nothing of how several lanes share them. */
static void plan_spans(const struct sampled_frame *frame, struct lane *lane, bool can_stamp) {
    size_t draws = frame->expected_draws;
    if (frame->lanes[1].context && lane->last_spans.count) {
        draws = lane->last_spans.ends[lane->last_spans.count - 1];
    }
    lane->spans = draw_spans_plan(&lane->last_spans, MAX_OF(draws, 1U),
                                  can_stamp ? MAX_DRAW_SPANS : WAITED_SPANS);
    lane->is_stamped = can_stamp;
    lane->is_awaited = can_stamp;
    lane->has_gaps = false;
}

/* The present ends the last stamped span, which takes any draws beyond the plan. */
static void assign_span(struct lane *lane, struct draw_task *task) {
    const double maybe_heavy_ms = 0.5;
    struct draw_spans *spans = &lane->spans;
    spans->shaders[lane->span] = task->shaders;
    bool is_last = lane->span + 1 == spans->count;
    task->span = lane->span;
    task->ends_span = lane->draws == spans->ends[lane->span] && !(is_last && lane->is_stamped);
    task->wants_state = lane->draws == spans->ends[lane->span] &&
                        draw_spans_draw_ms(&lane->last_spans, task->draw) > maybe_heavy_ms;
    lane->span += task->ends_span && !is_last;
    if (lane->is_stamped) {
        size_t end = spans->ends[lane->span];
        task->unwatched = lane->draws < end ? end - 1 - lane->draws : MAX_UNWATCHED;
    }
}

static void assign_probe(const struct sampled_frame *frame, struct draw_task *task) {
    task->phase = SAMPLER_IDLE;
    task->unwatched = MAX_UNWATCHED;
    for (size_t stratum = 0; stratum < UNIT_STRATA; stratum++) {
        const struct pick *pick = &frame->picks[stratum];
        if (!(frame->picked >> stratum & 1) || pick->lane != task->lane) {
            continue;
        }
        if (pick->draw.first <= task->draw) {
            task->phase = SAMPLER_PROBING;
        }
        size_t next = MAX_OF(pick->draw.first, task->draw + 1);
        task->unwatched = MIN_OF(task->unwatched, next - task->draw - 1);
    }
}

/* A surface that has stopped presenting would otherwise keep the slow path on. */
static bool has_outstayed(const struct sampled_frame *frame, const struct lane *lane) {
    const size_t slack = 1000;
    return lane->draws > 4 * frame->expected_draws + slack;
}

struct draw_task sampled_frame_next_draw(struct sampled_frame *own, unsigned context,
                                         uint32_t shaders, bool can_stamp) {
    struct draw_task task = {SAMPLER_IDLE};
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = own ? own : adopter;
    bool is_at_work = frame && frame->phase != SAMPLER_IDLE && !frame->refusal;
    struct lane *lane = is_at_work ? find_lane(frame, context) : NULL;
    if (lane && frame->phase == SAMPLER_TIMING_SPANS && lane->draws == 0) {
        plan_spans(frame, lane, can_stamp);
    }
    if (lane) {
        task = (struct draw_task){frame->phase,
                                  frame->ticket,
                                  frame->timer_setting,
                                  (size_t)(lane - frame->lanes),
                                  lane->draws++,
                                  shaders,
                                  .is_stamped = lane->is_stamped,
                                  .is_hurried = frame->is_hurried};
        if (frame->phase == SAMPLER_TIMING_SPANS) {
            assign_span(lane, &task);
        } else {
            assign_probe(frame, &task);
        }
    }
    if (!own && (!is_at_work || (lane && has_outstayed(frame, lane)))) {
        set_adopter(NULL);
    }
    pthread_mutex_unlock(&lock);
    return task;
}

void sampled_frame_skip(const struct draw_task *last, size_t draws) {
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = find_under_way(last->ticket);
    if (frame) {
        frame->lanes[last->lane].draws += draws;
    }
    pthread_mutex_unlock(&lock);
}

void sampled_frame_refuse(const struct draw_task *task, const char *reason) {
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = find_under_way(task->ticket);
    if (frame) {
        frame->refusal = reason;
    }
    pthread_mutex_unlock(&lock);
}

void sampled_frame_note_state(const struct draw_task *task, uint32_t state) {
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = find_under_way(task->ticket);
    if (frame) {
        frame->lanes[task->lane].spans.states[task->span] = state;
    }
    pthread_mutex_unlock(&lock);
}

void sampled_frame_add_to_span(const struct draw_task *task, double ms) {
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = find_under_way(task->ticket);
    if (frame) {
        frame->lanes[task->lane].spans.ms[task->span] += ms;
    }
    pthread_mutex_unlock(&lock);
}

void sampled_frame_add_stamped_spans(const struct draw_task *task, const double *ms, size_t count,
                                     bool has_gaps) {
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = find(task->ticket);
    struct lane *lane = frame ? &frame->lanes[task->lane] : NULL;
    if (lane && frame->spans_frame == task->ticket.frame && lane->is_awaited) {
        for (size_t i = 0; i < count; i++) {
            lane->spans.ms[MIN_OF(i, lane->spans.count - 1)] += ms[i];
        }
        lane->has_gaps = has_gaps;
        lane->is_awaited = false;
    }
    pthread_mutex_unlock(&lock);
}

struct probe_order sampled_frame_weigh(const struct draw_task *task, double ms) {
    struct probe_order order = {
        task->ticket,         0, task->lane, task->draw, .is_hurried = task->is_hurried,
        .weighed_ms = UNKNOWN};
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = find_under_way(task->ticket);
    for (size_t stratum = 0; frame && stratum < UNIT_STRATA; stratum++) {
        struct pick *pick = &frame->picks[stratum];
        if (!(frame->picked >> stratum & 1) || pick->lane != task->lane ||
            pick->draw.first > task->draw) {
            continue;
        }
        double net_ms = number_known(ms) ? MAX_OF(ms - frame->floor_ms, 0) : pick->draw.ms;
        pick->draw.after_ms -= net_ms;
        bool is_reached = pick->draw.after_ms < 0;
        if (is_reached || task->draw >= pick->draw.last) {
            order.band = probe_band_exists(order.band) ? order.band : pick->band;
            order.strata |= 1U << stratum;
            order.expected_ms = pick->draw.ms;
            order.shaders = task->shaders;
            order.weighed_ms = is_reached && number_known(ms) ? net_ms : order.weighed_ms;
        }
    }
    if (frame) {
        frame->picked &= ~order.strata;
    }
    pthread_mutex_unlock(&lock);
    return order;
}

void sampled_frame_add_result(const struct probe_result *result) {
    pthread_mutex_lock(&lock);
    struct sampled_frame *frame = find(result->order.ticket);
    if (frame && frame->result_count < MAX_PROBE_RESULTS) {
        frame->results[frame->result_count++] = *result;
    }
    pthread_mutex_unlock(&lock);
}
