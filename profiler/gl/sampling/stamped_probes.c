#include "profiler/gl/sampling/stamped_probes.h"

#include "base/id_map.h"
#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "profiler/gl/sampling/mesh_pixels.h"
#include "profiler/gl/timing/test_draws.h"
#include "profiler/gl/usage/usage.h"

enum {
    MAX_REPEATS = 8,
    /*
     * A lone short draw shows the pipeline's latency, which would pass for vertex work. But after
     * a frame with hundreds of calls of one display list, a driver may draw it in a quicker way.
     */
    MIN_SIGNAL = 60,
    /* These follow the timestamps of the repeats. */
    REAL_QUERIES = PROBE_STAMPS,
    PIXEL_QUERY = REAL_QUERIES + 2,
};

_Static_assert((int)QUERY_RING_MAX_QUERIES > (int)PIXEL_QUERY, "each has a query");

/* A draw so long that a wait of the GPU for the CPU would not show in it. */
static const double long_draw_ms = 0.25;

static struct stamped_probe *open_probe(struct stamped_probes *probes) {
    return &probes->probes[query_ring_head(&probes->ring)];
}

static double median_of_span(const struct stamped_probe *stamped, size_t span) {
    size_t stamps_in_round = stamped->timer.count / stamped->rounds;
    double readings[PROBE_ROUNDS];
    for (size_t round = 0; round < stamped->rounds; round++) {
        const double *ends = &stamped->stamps_ms[round * stamps_in_round + 2 * span];
        readings[round] = ends[1] - ends[0];
    }
    return number_median(readings, stamped->rounds);
}

/*
 * The repeats find their data in the caches, and the app's own target may have more samples or more
 * images. But a short draw's own time is mostly that of waiting for its neighbours.
 */
static double time_real_draw(struct stamped_probe *stamped, const double *units) {
    if (stamped->real_timer.count != 2 || units_sum(units) <= MIN_OWN_SPAN * stamped->floor_ms) {
        return 0;
    }
    timer_read(&stamped->real_timer);
    return MAX_OF(timer_elapsed_ms(&stamped->real_timer) - stamped->floor_ms, 0);
}

/* Returns how long the GPU took over it. */
static double take_oldest(struct stamped_probes *probes) {
    struct stamped_probe *stamped = &probes->probes[query_ring_tail(&probes->ring)];
    timer_read(&stamped->timer);
    query_ring_pop(&probes->ring);
    size_t span = 0;
    double floor_ms = median_of_span(stamped, span++);
    double ms[ABLATION_COUNT];
    for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
        ms[ablation] = repeated_draw_needs(ablation, stamped->has_textures)
                           ? (median_of_span(stamped, span++) - floor_ms) / (double)stamped->repeats
                           : ms[ABLATION_FULL];
    }
    struct probe_result result = {stamped->order, .noise_ms = floor_ms / (double)stamped->repeats,
                                  .floor_ms = UNKNOWN};
    units_estimate(ms, result.units);
    result.real_ms = time_real_draw(stamped, result.units);
    if (stamped->mesh.query) {
        GLuint pixels = 0;
        gl_GetQueryObjectuiv(stamped->mesh.query, GL_QUERY_RESULT, &pixels);
        stamped->mesh.pixels = pixels;
    }
    result.setup_share = units_setup_share((double)stamped->mesh.triangles, stamped->mesh.pixels);
    sampled_frame_add_result(&result);
    return timer_elapsed_ms(&stamped->timer);
}

void stamped_probes_take_all(struct stamped_probes *probes) {
    while (!query_ring_is_empty(&probes->ring)) {
        take_oldest(probes);
    }
}

void stamped_probes_take_ready(struct stamped_probes *probes) {
    while (!query_ring_is_empty(&probes->ring) &&
           timer_is_ready(&probes->probes[query_ring_tail(&probes->ring)].timer)) {
        own_time_add_on_gpu(DISTURBED_BY_SAMPLING, take_oldest(probes));
    }
}

bool stamped_probes_begin(struct stamped_probes *probes) {
    struct query_ring *ring = &probes->ring;
    if (query_ring_is_full(ring)) {
        struct own_span span = own_time_begin_wait(DISTURBED_BY_SAMPLING);
        take_oldest(probes);
        own_time_end(span);
    }
    for (size_t i = 0; i <= PIXEL_QUERY; i++) {
        if (!query_ring_get(ring, GL_HOLDER_TIMESTAMPS, i)) {
            return false;
        }
    }
    struct stamped_probe *stamped = open_probe(probes);
    GLuint *queries = ring->queries[query_ring_head(ring)];
    *stamped = (struct stamped_probe){
        .timer = {TIMER_QUERY, queries, stamped->stamps_ms},
        .real_timer = {TIMER_QUERY, queries + REAL_QUERIES, stamped->real_stamps_ms},
    };
    return true;
}

/* A GPU that has passed the first stamp before the second is issued may have waited for the CPU. */
void stamped_probes_stamp_real_draw(struct stamped_probes *probes) {
    struct timer *timer = &open_probe(probes)->real_timer;
    if (timer_stamp(timer) > 0 && queries_are_ready(timer->queries, 1)) {
        timer->count = 0;
    }
}

/* GLES has no query that counts, and reading pixels stalls the GPU, so a count is used again. */
void stamped_probes_measure_mesh(struct stamped_probes *probes, const struct repeated_draw *draw) {
    const unsigned max_uses = 16;
    struct mesh_size *mesh = &open_probe(probes)->mesh;
    *mesh = (struct mesh_size){draw->triangles, UNKNOWN};
    if (mesh->triangles < MIN_MESH_TRIANGLES) {
        return;
    }
    if (gl_has(GL_FEATURE_DESKTOP)) {
        GLuint query = query_ring_get(&probes->ring, GL_HOLDER_TIMESTAMPS, PIXEL_QUERY);
        mesh->query = mesh_pixels_query(draw, query) ? query : 0;
        return;
    }
    struct mesh_size *known =
        &probes->meshes[id_hash(0, &mesh->triangles, sizeof mesh->triangles) % KNOWN_MESHES];
    if (known->triangles != mesh->triangles || known->uses++ == max_uses) {
        *known = (struct mesh_size){mesh->triangles, mesh_pixels_count(draw)};
    }
    *mesh = *known;
}

/* Returns whether the GPU has yet to begin, and so will not wait for the CPU in any span. */
static bool stamp_rounds(const struct repeated_draw *draw, struct stamped_probe *stamped) {
    struct repeated_draw start = repeated_draw_cut(draw);
    bool overlaps = stamped->rounds > 1;
    stamped->timer.count = 0;
    for (size_t round = 0; round < stamped->rounds; round++) {
        repeated_draw_time(&start, ABLATION_SCISSORED, stamped->repeats, overlaps, &stamped->timer);
        for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
            if (repeated_draw_needs(ablation, stamped->has_textures)) {
                repeated_draw_time(draw, ablation, stamped->repeats, overlaps, &stamped->timer);
            }
        }
    }
    bool is_ahead = !queries_are_ready(stamped->timer.queries, 1);
    gl_Flush();
    return is_ahead;
}

bool stamped_probes_issue(struct stamped_probes *probes, const struct repeated_draw *draw,
                          bool has_textures, struct probe_order order,
                          const struct timer_calibration *calibration) {
    const double margin = 1.5;
    struct stamped_probe *stamped = open_probe(probes);
    bool is_long = order.expected_ms >= long_draw_ms;
    stamped->order = order;
    stamped->rounds = is_long ? 1 : PROBE_ROUNDS;
    stamped->repeats =
        repeated_draw_count(order.expected_ms, MIN_SIGNAL * calibration->floor_ms, MAX_REPEATS);
    stamped->has_textures = has_textures;
    stamped->floor_ms = calibration->floor_ms;
    int64_t began_ns = real_time_ns();
    bool is_ahead = stamp_rounds(draw, stamped);
    double issue_ms = ns_to_ms(real_time_ns() - began_ns);
    if (!is_ahead && !is_long && calibration->test_draw_ms > 0 && test_draws_are_harmless()) {
        const struct head_start *head_start = &gl_current->usage->gpu_clock.head_start;
        test_draws_keep_gpu_busy(margin * issue_ms,
                                 head_start_filler_ms(head_start, calibration->test_draw_ms), NULL);
        stamp_rounds(draw, stamped);
    }
    return is_ahead;
}

void stamped_probes_keep(struct stamped_probes *probes) {
    query_ring_push(&probes->ring);
}
