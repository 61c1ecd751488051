#include "inject/session/parts/meter.h"

#include "base/code_owner.h"
#include "base/driver_threads.h"
#include "base/log.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "inject/api/api.h"
#include "inject/clock/app_clock.h"
#include "inject/control/status.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/hitches.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/recording.h"
#include "profiler/counter_source.h"
#include "profiler/device/sources.h"
#include "profiler/hitch/tracker.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    POLL_INTERVAL_NS = 500 * NS_PER_MS,
    MIN_TIMED_INTERVAL_NS = 250 * NS_PER_MS,
    RUN_TIME_PER_COST = 200, /* so that timing the calls takes half a percent */
    RUN_TIME_PER_SCOPED_FRAME = 10,
    /* For a viewer alone, whose measurements must all fit into one percent. */
    THRIFTY_RUN_TIME_PER_COST = 1000,
    THRIFTY_RUN_TIME_PER_FRAME = 120,
    MAX_TIMED_S = 2,
    RECENT_FRAMES = 64,
};

_Static_assert(STATISTIC_COUNT == COUNTER_COMPUTE_INVOCATIONS - COUNTER_VERTEX_INVOCATIONS + 1,
               "each statistic has a counter");

struct meter {
    /* The frame under way */
    pthread_t thread;
    uint64_t serial; /* a frame gets it when collected, and its number only after the present */
    bool is_timed;
    bool waits_at_scopes;
    enum gpu_method gpu_method;
    bool is_polled;
    struct frame_record record;
    struct late_result late[2 * GPU_FRAMES_IN_FLIGHT];

    struct hitch_tracker hitches;

    /* When the costly measurements are next due */
    int64_t next_timed_ns;
    int64_t next_scoped_ns;
    int64_t next_poll_ns;
    uint64_t polls_asked;

    /* The latest of each */
    struct limit_watch limit;
    bool has_vsync;
    struct gpu_scopes scopes;
};

/* The calls of one surface's frame are timed at a time. */
static unsigned timed_surface;
static int64_t timed_since_ns;

static uint64_t polls_asked;
static uint64_t serials;
static struct recent_frame {
    uint64_t serial;
    uint64_t number;
    double frame_ms;
} recent_frames[RECENT_FRAMES];

struct meter *meter_create(void) {
    return calloc(1, sizeof(struct meter));
}

void meter_destroy(struct meter *meter) {
    free(meter);
}

static void plan_gpu_timing(const struct surface *surface, enum gpu_timing timing,
                            struct frame_plan *plan) {
    const struct meter *meter = surface->meter;
    const struct view *view = hud_state_view();
    bool shows_scopes = recording_has_viewer() || view_shows(view, PANEL_SCOPES);
    bool may_wait = meter->record.is_exact;
    if (timing == GPU_TIMING_QUERIES) {
        plan->gpu_method = GPU_BY_QUERIES;
        plan->times_gpu_scopes = shows_scopes || recording_is_on();
        plan->needs_gpu_time = meter->record.is_exact;
        return;
    }
    if (may_wait) {
        plan->times_gpu_scopes = true;
    } else if (view->mode == MODE_DASHBOARD || recording_has_viewer()) {
        plan->times_gpu_scopes =
            shows_scopes && frame_clock_began_ns(&surface->clock) >= meter->next_scoped_ns;
        may_wait = plan->times_gpu_scopes || process_settings()->timer == TIMER_FINISH ||
                   timing == GPU_TIMING_FREE_WAIT;
    }
    plan->gpu_method = may_wait && plan->reports_call_times ? GPU_BY_FINISH : GPU_UNTIMED;
}

static void plan_timing(struct surface *surface, bool is_wanted, struct frame_plan *plan) {
    struct meter *meter = surface->meter;
    enum gpu_timing timing = surface->api->gpu_timing(process_settings()->timer);
    if (timing == GPU_TIMING_NONE) {
        return;
    }
    bool is_due = meter->record.is_exact || meter->record.lists_calls ||
                  (is_wanted && frame_clock_began_ns(&surface->clock) >= meter->next_timed_ns);
    if (is_due && !timed_surface) {
        timed_surface = surface->number;
        timed_since_ns = frame_clock_began_ns(&surface->clock);
        plan->reports_call_times = true;
        plan->times_each_function = true;
    }
    plan_gpu_timing(surface, timing, plan);
    meter->waits_at_scopes = plan->times_gpu_scopes && plan->gpu_method == GPU_BY_FINISH;
}

static bool shows_dashboard(const struct surface *surface) {
    return hud_state_view()->mode == MODE_DASHBOARD && !surface->hud_is_off;
}

static bool is_watched(const struct surface *surface) {
    return shows_dashboard(surface) || recording_has_viewer();
}

void meter_plan(struct surface *surface, struct frame_plan *plan) {
    const struct settings *settings = process_settings();
    struct meter *meter = surface->meter;
    meter->record.is_exact = recording_is_on() && settings->record_exact;
    meter->record.lists_calls = recording_is_on() && settings->record_calls;
    meter->thread = pthread_self();
    if (frame_clock_began_ns(&surface->clock) - timed_since_ns > MAX_TIMED_S * NS_PER_SECOND) {
        timed_surface = 0;
    }
    /* A frame that vhud captures, samples or diagnoses is not the app's own. */
    if (!frame_capture_is_pending() && !diagnosing_is_on() && sampler_is_idle(&surface->sampler)) {
        plan->is_thrifty = !shows_dashboard(surface) && !recording_is_on();
        plan->counts_statistics = settings_want_statistics(settings);
        if (is_watched(surface) || recording_is_on()) {
            plan_timing(surface, is_watched(surface), plan);
        }
    }
    plan->times_calls |= timed_surface != 0;
}

void meter_begin_frame(struct surface *surface, const struct frame_plan *plan) {
    surface->meter->gpu_method = plan->gpu_method;
    bool reads_cpu = shows_dashboard(surface) || recording_keeps_frames();
    frame_clock_plan(&surface->clock,
                     plan->times_calls ? ACCOUNT_SLEEPS
                     : reads_cpu       ? ACCOUNT_CPU_CLOCKS
                                       : ACCOUNT_WALL_CLOCK,
                     plan->reports_call_times);
}

static bool shows_memory(void) {
    return hud_state_view()->mode == MODE_DASHBOARD && view_shows(hud_state_view(), PANEL_MEMORY);
}

/* The clocks are each thread's own. */
static bool is_on_planning_thread(const struct meter *meter) {
    return pthread_equal(meter->thread, pthread_self());
}

struct report_request meter_request_report(struct surface *surface) {
    struct meter *meter = surface->meter;
    meter->serial = ++serials;
    meter->is_polled = frame_clock_began_ns(&surface->clock) >= meter->next_poll_ns ||
                       meter->polls_asked != polls_asked;
    if (meter->is_polled) {
        meter->next_poll_ns = real_time_ns() + POLL_INTERVAL_NS;
        meter->polls_asked = polls_asked;
    }
    /* Waits at the scopes take time out of the calls. */
    bool lists_functions = timed_surface == surface->number && is_on_planning_thread(meter) &&
                           (!meter->waits_at_scopes || meter->record.lists_calls);
    meter->record.calls =
        lists_functions && meter->record.lists_calls ? &surface->report.functions : NULL;
    return (struct report_request){
        .serial = meter->serial,
        .is_first_frame = surface->history.added == 0,
        .waits_for_gpu = meter->record.is_exact,
        .lists_functions = lists_functions || diagnosing_times_calls(surface),
        .lists_objects = meter->is_polled && shows_memory(),
        .counts_overdraw = meter->is_polled,
    };
}

/* Busy times are shown for as long as the graphs repeat them. */
static bool replaces_scopes(const struct gpu_scopes *next, const struct gpu_scopes *shown) {
    const int64_t max_age_ns = 5 * NS_PER_SECOND;
    return next->count > 0 && (!next->is_upper_bound || shown->is_upper_bound || !shown->count ||
                               next->began_ns - shown->began_ns > max_age_ns);
}

static void collect_gpu_results(struct surface *surface, struct sample *sample) {
    const struct frame_report *report = &surface->report;
    for (size_t i = 0; i < report->statistics_count; i++) {
        for (size_t j = 0; j < STATISTIC_COUNT; j++) {
            sample_set(sample, COUNTER_VERTEX_INVOCATIONS + j, report->statistics[i].values[j]);
        }
    }
    for (size_t i = 0; i < report->gpu_time_count; i++) {
        if (replaces_scopes(report->gpu_times[i], &surface->meter->scopes)) {
            surface->meter->scopes = *report->gpu_times[i];
        }
    }
}

static void sample_sources(struct surface *surface, struct sample *sample) {
    const struct view *view = hud_state_view();
    bool is_dashboard = view->mode == MODE_DASHBOARD;
    struct counter_request request = {
        .is_poll_due = surface->meter->is_polled,
        .is_recording = recording_is_on() || recording_has_viewer(),
        .wants_process_memory = is_dashboard || recording_keeps_frames(),
        .wants_device =
            shows_memory() || view_shows_unit_loads(view) ||
            (is_dashboard && style_graphs(&process_settings()->style, COUNTER_DRIVER_BYTES)),
        .renderer = surface->device.renderer,
        .has_nvml = surface->device.has_nvml,
    };
    counter_sources_sample(sample, &request);
}

void meter_collect(struct surface *surface) {
    const struct frame_report *report = &surface->report;
    history_add(&surface->history, &report->tally, report->experiments);
    struct sample *sample = history_newest(&surface->history);
    sample->values[COUNTER_TEXTURE_BYTES] = report->texture_bytes;
    sample->values[COUNTER_BUFFER_BYTES] = report->buffer_bytes;
    sample->values[COUNTER_RENDERBUFFER_BYTES] = report->renderbuffer_bytes;
    surface->meter->record.has_shader_edits = surface->api->count_shader_edits() > 0;
    surface->meter->record.has_altered_speed = app_clock_speed() != 1;
    collect_gpu_results(surface, sample);
    surface->meter->is_timed = timed_surface == surface->number;
    if (surface->meter->is_timed) {
        timed_surface = 0;
    }
    if (surface->history.added == 1) {
        code_owner_scan();
    }
    if (surface->meter->is_polled) {
        driver_threads_poll();
    }
    sample_sources(surface, sample);
}

static struct recent_frame find_recent(uint64_t serial) {
    struct recent_frame recent = recent_frames[serial % RECENT_FRAMES];
    return recent.serial == serial ? recent : (struct recent_frame){0};
}

/*
 * The GPU's busy time, or UNKNOWN. A frame that waits in a queue can take the GPU a little longer
 * than it took the CPU, but one far longer does not belong with `frame_ms`.
 */
static double busy_within(const struct gpu_scopes *scopes, double frame_ms) {
    const double max_excess = 1.25;
    if (scopes->is_upper_bound || scopes->frame_ms > max_excess * frame_ms) {
        return UNKNOWN;
    }
    return frame_ms < scopes->frame_ms ? frame_ms : scopes->frame_ms;
}

static void publish_gpu_time(struct surface *surface, struct sample *sample, double paced_ms) {
    double frame_ms = number_known(paced_ms) ? paced_ms : history_frame_ms(&surface->history);
    for (size_t i = 0; i < surface->report.gpu_time_count; i++) {
        double gpu_ms = busy_within(surface->report.gpu_times[i], frame_ms);
        sample_set(sample, COUNTER_GPU_MS, gpu_ms);
        sample_set(sample, COUNTER_GPU_IDLE_MS, frame_ms - gpu_ms);
    }
}

/* A result whose frame is too old to be found gets the number 0. Returns how many there are. */
static size_t number_late_results(const struct frame_report *report, struct late_result *late) {
    size_t count = 0;
    for (size_t i = 0; i < report->gpu_time_count; i++) {
        const struct gpu_scopes *scopes = report->gpu_times[i];
        struct recent_frame recent = find_recent(scopes->serial);
        double gpu_ms = busy_within(scopes, recent.frame_ms);
        late[count++] =
            (struct late_result){recent.number, scopes, gpu_ms, recent.frame_ms - gpu_ms};
    }
    for (size_t i = 0; i < report->statistics_count; i++) {
        late[count++] = (struct late_result){find_recent(report->statistics[i].serial).number,
                                             .statistics = report->statistics[i].values};
    }
    return count;
}

/* With no HUD to draw, a wait for the GPU is not free, so all that the frame lost counts. */
static double find_pause_ms(const struct surface *surface, const struct frame_duration *time) {
    const struct meter *meter = surface->meter;
    bool is_shown = shows_dashboard(surface);
    double thrifty_ms = THRIFTY_RUN_TIME_PER_FRAME * time->busy_ms;
    if (meter->waits_at_scopes) {
        return is_shown && view_shows(hud_state_view(), PANEL_SCOPES)
                   ? RUN_TIME_PER_SCOPED_FRAME * time->busy_ms
                   : thrifty_ms;
    }
    if (is_shown || !meter->limit.shown.text[0]) {
        return RUN_TIME_PER_COST * time->timing_ms;
    }
    return MAX_OF(THRIFTY_RUN_TIME_PER_COST * time->timing_ms,
                  MIN_OF(THRIFTY_RUN_TIME_PER_COST * time->own_ms, thrifty_ms));
}

/* The pause counts from the timed frame's start, so that a slow app has each of its frames timed.
 */
static void schedule_timing(struct surface *surface, const struct frame_duration *time) {
    struct meter *meter = surface->meter;
    double frame_ms = number_known(time->frame_ms) ? time->frame_ms : 0;
    int64_t began_ns = frame_clock_began_ns(&surface->clock) - (int64_t)(frame_ms * NS_PER_MS);
    int64_t *next_ns = meter->waits_at_scopes ? &meter->next_scoped_ns : &meter->next_timed_ns;
    double pause_ms = find_pause_ms(surface, time);
    *next_ns = began_ns + (int64_t)MAX_OF(pause_ms * NS_PER_MS, MIN_TIMED_INTERVAL_NS);
}

static void watch_limit(struct surface *surface, const struct sample *sample,
                        const struct frame_duration *time) {
    struct meter *meter = surface->meter;
    limit_watch_note(&meter->limit, time, sample->experiments);
    if (!time->parts.is_timed || meter->waits_at_scopes || !is_watched(surface)) {
        return;
    }
    struct watched_frame frame =
        watch_frame(time, &surface->report.functions, sample_get(sample, COUNTER_DRAWS));
    frame.of[WATCHED_GPU] = sample_get(sample, COUNTER_GPU_MS);
    bool is_unsynced = sample->experiments & EXPERIMENT_BIT(EXPERIMENT_NO_VSYNC);
    struct limit_hints hints = {
        .idle_share = history_idle_share(&surface->history),
        .gpu_time_includes_calls = meter->gpu_method == GPU_BY_FINISH,
        .has_vsync = !is_unsynced &&
                     pacing_follows_display(&meter->limit.pacing, meter->has_vsync) &&
                     surface->ops->swap_interval(surface) > 0,
    };
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        hints.units_ms[unit] = sample_get(sample, COUNTER_VERTEX_MS + unit);
    }
    meter->has_vsync = hints.has_vsync;
    limit_watch_judge(&meter->limit, &frame, &hints);
}

static void track_hitches(struct surface *surface, const struct frame_duration *time) {
    struct meter *meter = surface->meter;
    const uint64_t *counts = surface->report.tally.counts;
    struct ended_frame ended = {
        .number = meter->record.number,
        .surface = surface->number,
        .index = surface->history.added,
        .ended_ns = frame_clock_began_ns(&surface->clock),
        .frame_ms = number_known(time->parts.ms[PART_APP]) ? time->frame_ms : UNKNOWN,
        .spent = {time->busy_ms, time->thread_cpu_ms, .hud_ms = time->parts.ms[PART_HUD],
                  .read_bytes = (double)counts[TALLY_READ_BYTES],
                  .uploaded_bytes = (double)counts[TALLY_UPLOADED_BYTES],
                  .new_shaders = (double)counts[TALLY_NEW_SHADERS],
                  .new_programs = (double)counts[TALLY_NEW_PROGRAMS]},
        .may_be_shown =
            shows_dashboard(surface) && hitches_may_show(surface->history.added, time->busy_ms),
        .may_be_sampled = recording_is_on(),
    };
    hitch_tracker_add(&meter->hitches, &ended);
    for (const struct late_result *late = meter->late;
         late < meter->late + meter->record.late_count; late++) {
        if (late->scopes && late->frame) {
            hitch_tracker_add_gpu_time(&meter->hitches, surface->number, late->frame,
                                       late->scopes->frame_ms);
        }
    }
}

void meter_publish(struct surface *surface, uint64_t frame, const struct frame_duration *time) {
    struct meter *meter = surface->meter;
    struct sample *sample = history_newest(&surface->history);
    history_set_time(&surface->history, time);
    if (time->disturbed_ms > 0) {
        log_debug(LOG_VHUD, "%.3f ms are taken out of frame %llu, since vhud %s",
                  time->disturbed_ms, (unsigned long long)frame, own_time_latest_activity());
    }
    double paced_ms = lows_paced_ms(time->frame_ms, time->busy_ms);
    recent_frames[meter->serial % RECENT_FRAMES] =
        (struct recent_frame){meter->serial, frame, paced_ms};
    publish_gpu_time(surface, sample, paced_ms);
    if (meter->is_timed) {
        schedule_timing(surface, time);
    }
    if (!diagnosing_is_on()) {
        watch_limit(surface, sample, time);
    }
    if (meter->is_polled || meter->is_timed) {
        const struct likely_limit *limit = &meter->limit.shown;
        status_set_likely_limit(is_watched(surface) ? limit->text : NULL, limit->share);
    }
    meter->record.number = frame;
    meter->record.surface = surface->number;
    meter->record.end_ns = run_clock_at(frame_clock_began_ns(&surface->clock));
    meter->record.sample = sample;
    meter->record.late = meter->late;
    meter->record.late_count = number_late_results(&surface->report, meter->late);
    if (process_settings()->hitches) {
        track_hitches(surface, time);
    }
}

const struct frame_record *meter_record(const struct surface *surface) {
    return &surface->meter->record;
}

static double elapsed_s(const struct surface *surface) {
    return ns_to_ms(surface->meter->record.end_ns) / 1000;
}

void meter_publish_status(const struct surface *surface, uint64_t frame, bool is_presented) {
    struct frame_status status = {
        .frame = frame,
        .time_s = elapsed_s(surface),
        .surface = surface->number,
        .fps = 1000 / history_frame_ms(&surface->history),
    };
    status_set_frame(&status, history_sample(&surface->history, 0), is_presented);
}

void meter_poll_soon(void) {
    polls_asked++;
}

double meter_share_of_calls(const struct surface *surface) {
    double draws = (double)surface->report.tally.counts[TALLY_DRAWS];
    return limit_watch_calls_ms(&surface->meter->limit, draws) /
           history_frame_ms(&surface->history);
}

void meter_describe(struct surface *surface, struct hud_model *model) {
    struct frame_report *report = &surface->report;
    if (view_shows(hud_state_view(), PANEL_CALLS)) {
        call_table_sort(&report->functions, hud_state_view()->call_order);
    }
    report->memory.driver_source = device_memory_source();
    model->history = &surface->history;
    model->elapsed_s = elapsed_s(surface);
    model->limit = surface->meter->limit.shown;
    model->unit_loads = &surface->sampler.loads;
    model->scopes = &surface->meter->scopes;
    model->hitches = shows_dashboard(surface) ? hitches_list(surface) : NULL;
    model->calls = &report->functions;
    model->memory = &report->memory;
    model->legend = &report->legend;
    model->spared_draws = report->spared_draws;
}
