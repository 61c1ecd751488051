#include "inject/session/parts/sampling.h"

#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/hud_state.h"

static bool draws_are_altered(const struct surface *surface) {
    return diagnosing_is_on() || experiments_alter_draws(experiment_mask_effective()) ||
           surface->api->count_shader_edits() > 0;
}

void sampling_plan(struct surface *surface, struct frame_plan *plan) {
    struct sampler *sampler = &surface->sampler;
    plan->expects_sampling = view_shows_unit_loads(hud_state_view());
    bool is_shown = plan->expects_sampling && surface->width && !surface->hud_is_off;
    if (is_shown && draws_are_altered(surface)) {
        sampler_suspend(sampler);
    } else if (!is_shown || sampler->is_suspended) {
        sampler_stop(sampler);
    } else if (frame_capture_is_pending()) {
        sampler_put_off(sampler);
    }
}

void sampling_publish(struct surface *surface, struct frame_duration time) {
    if (surface->sampler.phase == SAMPLER_IDLE && !view_shows_unit_loads(hud_state_view())) {
        return;
    }
    struct sample *sample = history_newest(&surface->history);
    struct sampler_frame frame = {time.frame_ms + time.disturbed_ms,
                                  history_frame_ms(&surface->history),
                                  surface->report.tally.counts[TALLY_DRAWS]};
    if (number_known(frame.usual_ms)) {
        sample->values[COUNTER_SAMPLING_MS] = sampler_end_frame(&surface->sampler, frame);
        unit_loads_estimate(&surface->sampler.loads, &sample->values[COUNTER_VERTEX_MS]);
    }
}
