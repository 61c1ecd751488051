#include "profiler/gl/sampling/repeated_draw.h"

#include "base/number.h"
#include "gl/context.h"
#include "profiler/gl/experiments/override.h"

size_t repeated_draw_count(double draw_ms, double min_ms, size_t max) {
    return draw_ms >= min_ms ? 1
                             : (size_t)number_ceil(min_ms / MAX_OF(draw_ms, min_ms / (double)max));
}

/*
 * A timestamp holds nothing up, so a GPU would do a scissored draw's vertex work while it is still
 * busy with the pixels of the span before. A barrier lets those end first.
 */
static void drain(const struct timer *timer) {
    if (timer->kind == TIMER_QUERY && gl_has(GL_FEATURE_MEMORY_BARRIER)) {
        gl_MemoryBarrier(GL_ALL_BARRIER_BITS);
    }
}

/*
 * A draw before the span takes the cost of changing the state. In a frame a short draw overlaps its
 * neighbour, so there it is the whole draw.
 */
static void lead_in(const struct repeated_draw *draw, bool overlaps) {
    if (overlaps) {
        draw->issue(draw->data);
        return;
    }
    struct alterations scissor;
    alterations_make(&scissor, EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT));
    draw->issue_start(draw->data);
    alterations_undo(&scissor);
}

void repeated_draw_time(const struct repeated_draw *draw, enum ablation ablation, size_t repeats,
                        bool overlaps, struct timer *timer) {
    struct override override;
    override_begin(&override, ablation_experiments[ablation]);
    drain(timer);
    lead_in(draw, overlaps);
    timer_stamp(timer);
    for (size_t i = 0; i < repeats; i++) {
        draw->issue(draw->data);
    }
    timer_stamp(timer);
    override_end(&override);
}
