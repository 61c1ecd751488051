#include "inject/session/parts/sampling.h"

#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/recording.h"

static bool draws_are_altered(const struct surface *surface) {
    return experiments_alter_draws(experiment_mask_effective()) ||
           surface->api->count_shader_edits() > 0;
}

/* An app that draws only now and then has no frame rate. */
static double usual_frame_ms(const struct surface *surface, double otherwise_ms) {
    double ms = history_frame_ms(&surface->history);
    return number_known(ms) ? ms : otherwise_ms;
}

static bool hud_shows_loads(const struct surface *surface) {
    return view_shows_unit_loads(hud_state_view()) && !surface->hud_is_off;
}

static bool are_loads_wanted(const struct surface *surface) {
    return hud_shows_loads(surface) ||
           (recording_has_viewer() && (hud_state_view()->panels & PANEL_BIT(PANEL_UNITS)));
}

void sampling_plan(struct surface *surface, struct frame_plan *plan) {
    struct sampler *sampler = &surface->sampler;
    plan->expects_sampling = are_loads_wanted(surface);
    bool is_shown = plan->expects_sampling && surface->width;
    bool is_only_watched = diagnosing_is_on() && !draws_are_altered(surface);
    if (is_shown && draws_are_altered(surface)) {
        sampler_suspend(sampler);
    } else if (!is_only_watched && (!is_shown || sampler->is_suspended)) {
        sampler_stop(sampler);
    } else if (is_only_watched || frame_capture_is_pending()) {
        sampler_put_off(sampler);
    }
    plan->stamps_draw_spans = sampler_wants_stamps(sampler);
    plan->timer = process_settings()->timer;
    plan->usual_frame_ms = usual_frame_ms(surface, 0);
}

void sampling_publish(struct surface *surface, struct frame_duration time) {
    struct sampler *sampler = &surface->sampler;
    if (sampler_is_idle(sampler) && !are_loads_wanted(surface)) {
        return;
    }
    struct sample *sample = history_newest(&surface->history);
    if (number_known(time.frame_ms)) {
        struct sampler_frame frame = {time.frame_ms + time.disturbed_ms,
                                      time.own_ms,
                                      usual_frame_ms(surface, time.busy_ms),
                                      surface->report.tally.counts[TALLY_DRAWS],
                                      surface->report.backlog,
                                      !hud_shows_loads(surface)};
        sample->values[COUNTER_SAMPLING_MS] =
            sampler_end_frame(sampler, frame, process_settings()->timer);
    } else {
        sampler_put_off(sampler);
    }
    unit_loads_estimate(&sampler->loads, &sample->values[COUNTER_VERTEX_MS]);
}
