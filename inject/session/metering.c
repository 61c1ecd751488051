#include "inject/session/metering.h"

#include "base/real_time.h"
#include "base/slow_path.h"
#include "gl/hazards.h"
#include "gl/wait.h"
#include "inject/session/diagnosing.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/gl/usage/usage.h"
#include "profiler/recording/threads.h"

enum {
    MIN_TIMED_INTERVAL_NS = 250 * NS_PER_MS,
    RUN_TIME_PER_COST = 200, /* so that timing the calls takes half a percent */
    RUN_TIME_PER_SCOPED_FRAME = 10,
    MAX_TIMED_S = 2,
    RECENT_FRAMES = 64,
};

/* The calls of one surface's frame are timed at a time. */
static unsigned timed_surface;
static int64_t timed_since_ns;

static uint64_t serials;
static struct recent_frame {
    uint64_t serial;
    uint64_t number;
    double frame_ms;
} recent_frames[RECENT_FRAMES];

struct moment moment_now(void) {
    return (struct moment){real_time_ns(), real_time_read_ns(CLOCK_THREAD_CPUTIME_ID),
                           real_time_read_ns(CLOCK_PROCESS_CPUTIME_ID)};
}

static struct moment now_on_thread(void) {
    return (struct moment){real_time_ns(), real_time_read_ns(CLOCK_THREAD_CPUTIME_ID)};
}

static void set_timed_surface(unsigned number) {
    slow_path_change(timed_surface, number);
    call_clock_change(timed_surface, number);
    timed_surface = number;
    timed_since_ns = real_time_ns();
}

/* A frame that vhud records, samples or diagnoses is not the app's own. */
static bool is_left_alone(const struct session *session, const struct surface *surface) {
    return !capture_request_is_pending() && !diagnosing_is_on(session) &&
           surface->sampler.phase == SAMPLER_IDLE;
}

/* llvmpipe's queries lie, but waiting for it costs nothing, since drawing the HUD does so anyway.
 */
static struct gpu_plan plan_gpu(const struct session *session, const struct surface *surface,
                                struct usage *usage, bool is_timed) {
    int timer = session->options.settings.timer;
    bool wants_scopes = view_shows(&session->view, PANEL_SCOPES);
    if (timer_choose(&usage->timer_facts, timer) == TIMER_QUERY &&
        !usage->gpu_clock.ring.has_yielded) {
        return (struct gpu_plan){GPU_BY_QUERIES, wants_scopes || session_is_recording(session)};
    }
    if (surface->meter.is_exact || session->view.mode != MODE_DASHBOARD) {
        return (struct gpu_plan){is_timed && surface->meter.is_exact ? GPU_BY_FINISH : GPU_UNTIMED,
                                 true};
    }
    wants_scopes &= surface->presented_ns >= surface->meter.next_scoped_ns;
    bool may_wait = wants_scopes || timer == TIMER_FINISH || gl_current->quirks.finish_is_free;
    return (struct gpu_plan){is_timed && may_wait ? GPU_BY_FINISH : GPU_UNTIMED, wants_scopes};
}

void metering_begin_frame(const struct session *session, struct surface *surface) {
    struct meter *meter = &surface->meter;
    bool is_dashboard = session->view.mode == MODE_DASHBOARD && !surface->overlay.has_failed;
    int64_t now_ns = surface->presented_ns;
    bool reads_clocks = is_dashboard || frame_log_is_open(&session->log) ||
                        recorder_is_on(&session->recording.recorder);
    if (reads_clocks && !meter->reads_clocks) {
        meter->frame_began = moment_now();
    }
    meter->reads_clocks = reads_clocks;
    meter->is_exact = session_is_recording(session) && session->options.settings.record_exact;
    meter->lists_calls = session_is_recording(session) && session->options.settings.record_calls;
    meter->thread = pthread_self();
    if (timed_surface && now_ns - timed_since_ns > MAX_TIMED_S * NS_PER_SECOND) {
        set_timed_surface(0);
    }
    struct usage *usage = usage_of_state();
    if (!usage || !is_left_alone(session, surface)) {
        return;
    }
    usage->statistics.is_planned = settings_want_statistics(&session->options.settings);
    if (!is_dashboard && !session_is_recording(session)) {
        return;
    }
    bool is_timed = !timed_surface && (meter->is_exact || meter->lists_calls ||
                                       (is_dashboard && now_ns >= meter->next_timed_ns));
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
    if (gl_current) {
        threads_note_context(gl_current->number);
        programs_leave_context();
    }
    if (surface->meter.reads_clocks) {
        surface->meter.present_began = now_on_thread();
    }
}

static void read_gpu(struct meter *meter, struct usage *usage, struct sample *sample) {
    /* The draws of other contexts are not timed. */
    bool is_whole = (double)usage->draws >= sample->values[COUNTER_DRAWS];
    statistics_end_frame(&usage->statistics, is_whole, meter->serial);
    gpu_clock_end_frame(&usage->gpu_clock, is_whole, meter->serial);
    if (meter->is_exact && !gl_hazards(GL_HAZARDS_OF_WAITING)) {
        gl_wait();
    }
    for (struct frame_statistics ready; statistics_take_ready(&usage->statistics, &ready);) {
        meter->late_statistics[meter->late_statistics_count++].ready = ready;
        for (size_t i = 0; i < STATISTIC_COUNT; i++) {
            sample_set(sample, COUNTER_VERTEX_INVOCATIONS + i, ready.values[i]);
        }
    }
    for (const struct gpu_scopes *scopes; (scopes = gpu_clock_take_ready(&usage->gpu_clock));) {
        meter->late_scopes[meter->late_scopes_count++].scopes = scopes;
        sample_set(sample, COUNTER_GPU_MS, scopes->frame_ms);
        if (scopes->count > 0) {
            meter->scopes = *scopes;
        }
    }
}

/* A frame whose time the timing has spoilt has none, unless a recording asked for just that. */
static void read_calls(struct surface *surface, struct sample *sample) {
    const double min_noticed_ms = 0.25;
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
            now_ns + MAX_OF(RUN_TIME_PER_SCOPED_FRAME * frame_ns, MIN_TIMED_INTERVAL_NS);
        sample->is_sampled = !meter->is_exact;
    }
    if (!meter->waits_at_scopes || meter->lists_calls) {
        call_clock_list_functions(&meter->calls);
        meter->has_fresh_calls = true;
    }
    if (meter->waits_at_scopes) {
        return;
    }
    sample_set(sample, COUNTER_DRIVER_MS, MAX_OF(times.calls_ms - meter->stalls_ms, 0));
    int64_t pause_ns = (int64_t)(RUN_TIME_PER_COST * times.overhead_ms * NS_PER_MS);
    meter->next_timed_ns = now_ns + MAX_OF(pause_ns, MIN_TIMED_INTERVAL_NS);
    meter->timing_ms = times.overhead_ms;
    sample->is_sampled =
        !meter->is_exact && !meter->lists_calls &&
        times.overhead_ms > MAX_OF(min_noticed_ms, noticed_share * ns_to_ms(frame_ns));
}

void metering_close_frame(struct surface *surface) {
    struct sample *sample = history_newest(&surface->history);
    struct usage *usage = usage_of_state();
    surface->meter.serial = ++serials;
    surface->meter.late_scopes_count = 0;
    surface->meter.late_statistics_count = 0;
    surface->meter.has_fresh_calls = false;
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

void metering_end_swap(void) {
    tally_discard();
    threads_discard_calls();
    programs_enter_context();
}

static struct recent_frame find_recent(uint64_t serial) {
    struct recent_frame recent = recent_frames[serial % RECENT_FRAMES];
    return recent.serial == serial ? recent : (struct recent_frame){0};
}

static void credit_late_results(struct meter *meter) {
    for (size_t i = 0; i < meter->late_scopes_count; i++) {
        struct late_scopes *late = &meter->late_scopes[i];
        struct recent_frame recent = find_recent(late->scopes->serial);
        double idle_ms = recent.frame_ms - late->scopes->frame_ms;
        late->frame = recent.number;
        late->idle_ms = idle_ms < 0 ? 0 : idle_ms;
    }
    for (size_t i = 0; i < meter->late_statistics_count; i++) {
        meter->late_statistics[i].frame =
            find_recent(meter->late_statistics[i].ready.serial).number;
    }
}

void metering_end_frame(struct surface *surface, uint64_t frame, double elapsed_ms) {
    struct meter *meter = &surface->meter;
    struct sample *sample = history_newest(&surface->history);
    double *values = sample->values;
    bool has_time = number_known(values[COUNTER_FRAME_MS]);
    recent_frames[meter->serial % RECENT_FRAMES] =
        (struct recent_frame){meter->serial, frame, values[COUNTER_FRAME_MS]};
    credit_late_results(meter);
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
    programs_leave_context();
}

void metering_stop(void) {
    set_timed_surface(0);
}

void metering_drop_frame(void) {
    struct usage *usage = usage_of_state();
    if (usage) {
        statistics_drop(&usage->statistics);
        usage->statistics.is_planned = false;
        gpu_clock_plan(&usage->gpu_clock, (struct gpu_plan){GPU_UNTIMED});
    }
}
