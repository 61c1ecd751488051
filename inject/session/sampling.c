#include "inject/session/sampling.h"

#include "inject/session/diagnosing.h"
#include "profiler/gl/experiments/override.h"

void sampling_begin_frame(const struct session *session, struct surface *surface) {
    bool is_shown =
        view_shows_unit_loads(&session->view) && surface->width && !surface->overlay.has_failed;
    if (is_shown && (diagnosing_is_on(session) || override_is_needed(capture_live_experiments))) {
        sampler_suspend(&surface->sampler);
    } else if (!is_shown || surface->sampler.is_suspended) {
        sampler_stop(&surface->sampler);
    } else if (capture_request_is_pending()) {
        sampler_put_off(&surface->sampler);
    }
}

void sampling_end_frame(const struct session *session, struct surface *surface, double elapsed_ms) {
    struct sample *sample = history_newest(&surface->history);
    struct sampler_frame frame = {elapsed_ms, history_frame_ms(&surface->history),
                                  surface->history.tally.counts[TALLY_DRAWS]};
    bool is_sampled = surface->sampler.phase != SAMPLER_IDLE;
    sample->is_sampled |= is_sampled;
    if ((is_sampled || view_shows_unit_loads(&session->view)) && number_known(frame.usual_ms)) {
        sample->values[COUNTER_SAMPLING_MS] = sampler_end_frame(&surface->sampler, frame);
        unit_loads_estimate(&surface->sampler.loads, &sample->values[COUNTER_VERTEX_MS]);
    }
}
