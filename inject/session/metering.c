#include "inject/session/metering.h"

#include "base/real_time.h"
#include "inject/session/diagnosing.h"
#include "inject/session/watch.h"
#include "profiler/live/call_clock.h"
#include "profiler/usage/usage.h"

enum {
    LEAST_TIMED_INTERVAL_NS = 250 * NS_PER_MS,
    RUN_TIME_PER_COST = 200, /* so that timing the calls takes half a percent */
    RUN_TIME_PER_SCOPED_FRAME = 10,
    LONGEST_TIMED_S = 2,
};

/* The calls of one surface's frame are timed at a time. */
static unsigned timed_surface;
static int64_t timed_since_ns;

struct moment moment_now(void) {
    return (struct moment){real_time_ns(), real_time_read_ns(CLOCK_THREAD_CPUTIME_ID),
                           real_time_read_ns(CLOCK_PROCESS_CPUTIME_ID)};
}

static struct moment now_on_thread(void) {
    return (struct moment){real_time_ns(), real_time_read_ns(CLOCK_THREAD_CPUTIME_ID)};
}

static void set_timed_surface(unsigned number) {
    watch_change(timed_surface, number);
    call_clock_change(timed_surface, number);
    timed_surface = number;
    timed_since_ns = real_time_ns();
}

/* A frame that vhud records, samples or diagnoses is not the app's own. */
static bool is_left_alone(const struct session *session, const struct surface *surface) {
    return !capture_is_pending() && !diagnosing_is_on(session) &&
           surface->sampler.phase == SAMPLER_IDLE;
}

/* llvmpipe's queries lie, but waiting for it costs nothing, since drawing the HUD does so anyway.
 */
static struct gpu_plan plan_gpu(const struct session *session, const struct surface *surface,
                                struct usage *usage, bool is_timed) {
    int timer = session->options.settings.timer;
    bool wants_scopes = view_shows(&session->view, PANEL_SCOPES);
    bool trusts_queries =
        timer == TIMER_QUERY || (timer != TIMER_FINISH && !gl_current->is_llvmpipe);
    if (trusts_queries && gpu_clock_has_queries(&usage->gpu_clock)) {
        return (struct gpu_plan){GPU_BY_QUERIES, wants_scopes};
    }
    wants_scopes &= surface->presented_ns >= surface->meter.next_scoped_ns;
    bool may_wait = wants_scopes || timer == TIMER_FINISH || gl_current->is_llvmpipe;
    return (struct gpu_plan){is_timed && may_wait ? GPU_BY_FINISH : GPU_UNTIMED, wants_scopes};
}

void metering_begin_frame(const struct session *session, struct surface *surface) {
    struct meter *meter = &surface->meter;
    bool is_dashboard = session->view.mode == MODE_DASHBOARD && !surface->overlay.has_failed;
    int64_t now_ns = surface->presented_ns;
    if (!meter->reads_clocks && (is_dashboard || session->log.path)) {
        meter->frame_began = moment_now();
    }
    meter->reads_clocks = is_dashboard || session->log.path;
    meter->thread = pthread_self();
    if (timed_surface && now_ns - timed_since_ns > LONGEST_TIMED_S * NS_PER_SECOND) {
        set_timed_surface(0);
    }
    struct usage *usage = usage_of_state();
    if (!usage || !is_left_alone(session, surface)) {
        return;
    }
    usage->statistics.is_planned = settings_want_statistics(&session->options.settings);
    if (!is_dashboard) {
        return;
    }
    bool is_timed = !timed_surface && now_ns >= meter->next_timed_ns;
    struct gpu_plan plan = plan_gpu(session, surface, usage, is_timed);
    gpu_clock_plan(&usage->gpu_clock, plan);
    meter->waits_at_scopes = plan.wants_scopes && plan.method == GPU_BY_FINISH;
    if (is_timed) {
        set_timed_surface(surface->number);
        call_clock_take();
        call_clock_itemize();
    }
}

void metering_begin_present(struct surface *surface) {
    surface->meter.stalls_ms = usage_take_waits_ms();
    if (surface->meter.reads_clocks) {
        surface->meter.present_began = now_on_thread();
    }
}

static void read_gpu(struct meter *meter, struct usage *usage, struct sample *sample) {
    /* The draws of other contexts are not timed. */
    bool is_whole = usage->draws >= sample->tally.counts[TALLY_DRAWS];
    double statistics[STATISTIC_COUNT] = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    statistics_end_frame(&usage->statistics, is_whole, statistics);
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        sample_set(sample, COUNTER_VERTEX_INVOCATIONS + i, statistics[i]);
    }
    const struct gpu_scopes *scopes = gpu_clock_end_frame(&usage->gpu_clock, is_whole);
    if (scopes) {
        sample_set(sample, COUNTER_GPU_MS, scopes->frame_ms);
    }
    if (scopes && scopes->count > 0) {
        meter->scopes = *scopes;
    }
}

/* A frame whose time the timing has spoilt has none. */
static void read_calls(struct surface *surface, struct sample *sample) {
    const double least_noticed_ms = 0.25;
    const double noticed_share = 0.05;
    struct meter *meter = &surface->meter;
    set_timed_surface(0);
    if (!pthread_equal(meter->thread, pthread_self())) {
        return;
    }
    struct call_times times = call_clock_take();
    int64_t now_ns = real_time_ns();
    int64_t frame_ns = now_ns - surface->presented_ns;
    /* The waits have taken time out of the calls too. */
    if (meter->waits_at_scopes) {
        meter->next_scoped_ns =
            now_ns + MAX_OF(RUN_TIME_PER_SCOPED_FRAME * frame_ns, LEAST_TIMED_INTERVAL_NS);
        sample->is_sampled = true;
        return;
    }
    call_clock_list_functions(&meter->calls);
    sample_set(sample, COUNTER_DRIVER_MS, MAX_OF(times.calls_ms - meter->stalls_ms, 0));
    int64_t pause_ns = (int64_t)(RUN_TIME_PER_COST * times.overhead_ms * NS_PER_MS);
    meter->next_timed_ns = now_ns + MAX_OF(pause_ns, LEAST_TIMED_INTERVAL_NS);
    meter->timing_ms = times.overhead_ms;
    sample->is_sampled =
        times.overhead_ms > MAX_OF(least_noticed_ms, noticed_share * ns_to_ms(frame_ns));
}

void metering_close_frame(struct surface *surface) {
    struct sample *sample = history_newest(&surface->history);
    struct usage *usage = usage_of_state();
    if (usage) {
        read_gpu(&surface->meter, usage, sample);
    }
    if (timed_surface == surface->number) {
        read_calls(surface, sample);
    }
}

void metering_begin_swap(struct surface *surface) {
    if (surface->meter.reads_clocks) {
        surface->meter.swap_began = now_on_thread();
    }
}

void metering_end_frame(struct surface *surface, double elapsed_ms) {
    struct meter *meter = &surface->meter;
    struct sample *sample = history_newest(&surface->history);
    double *values = sample->values;
    bool has_time = number_known(values[COUNTER_FRAME_MS]);
    if (sample_has_own(sample, COUNTER_GPU_MS)) {
        double frame_ms = has_time ? values[COUNTER_FRAME_MS] : history_frame_ms(&surface->history);
        double idle_ms = frame_ms - values[COUNTER_GPU_MS];
        sample_set(sample, COUNTER_GPU_IDLE_MS, idle_ms < 0 ? 0 : idle_ms);
    }
    if (!meter->reads_clocks) {
        return;
    }
    struct moment began = meter->frame_began;
    struct moment ended = moment_now();
    meter->frame_began = ended;
    bool is_timed = sample_has_own(sample, COUNTER_DRIVER_MS) && number_known(elapsed_ms);
    if (!(has_time || is_timed) || !pthread_equal(meter->thread, pthread_self())) {
        return;
    }
    /* Where drawing the HUD sleeps, it is waiting for the app's own rendering. */
    double hud_ms = ns_to_ms(meter->swap_began.thread_ns - meter->present_began.thread_ns);
    double present_ms = ns_to_ms(surface->presented_ns - meter->present_began.real_ns) - hud_ms;
    values[COUNTER_HUD_MS] = hud_ms;
    values[COUNTER_PRESENT_MS] = MAX_OF(present_ms, 0);
    values[COUNTER_WAIT_MS] = values[COUNTER_PRESENT_MS] + meter->stalls_ms;
    values[COUNTER_THREAD_CPU_MS] = ns_to_ms(ended.thread_ns - began.thread_ns);
    values[COUNTER_PROCESS_CPU_MS] = ns_to_ms(ended.process_ns - began.process_ns);
    if (is_timed) {
        timed_frames_add(&meter->timed_frames, sample, elapsed_ms - meter->timing_ms);
    }
}

void metering_leave_context(void) {
    struct usage *usage = usage_of_state();
    if (usage) {
        statistics_drop(&usage->statistics);
    }
}
