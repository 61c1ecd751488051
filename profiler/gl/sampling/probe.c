#include "profiler/gl/sampling/probe.h"

#include "base/array.h"
#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/sampling/mesh_pixels.h"
#include "profiler/gl/sampling/scratch_depth.h"
#include "profiler/gl/scratch_draw.h"
#include "profiler/gl/timing/test_draws.h"

enum {
    /* A draw that is timed by waits gets as many rounds as fit into this. */
    ROUNDS_MS = 1,
    FIRST_ROUNDS_MS = 32,
    MAX_WAITED_REPEATS = 32,
    MAX_STAMPED_REPEATS = 8,
    MIN_WAITED_SIGNAL = 4, /* in multiples of the timer's overhead */
    /* A lone short draw shows the pipeline's latency, which would pass for vertex work. */
    MIN_STAMPED_SIGNAL = 400,
    PIXEL_QUERY = PROBE_STAMPS, /* it follows the timestamps */
};

_Static_assert((int)QUERY_RING_MAX_QUERIES > (int)PIXEL_QUERY, "each has a query");

/* A draw so long that a wait of the GPU for the CPU would not show in it. */
static const double long_draw_ms = 0.25;

/* A wait that has woken a GPU or a thread takes longer. */
static const double empty_wait_ms = 0.005;

struct job {
    const struct probe *probe;
    GLuint app_framebuffer;
    GLenum depth_format;
    bool has_plain_target; /* a window of one sample, as cheap as the scratch target */
    bool has_textures;
    struct mesh_size mesh;
    struct stamped_probe *stamped; /* if it has taken timestamps */
    bool is_ahead_of_gpu;
    struct probe_result result;
};

/* Without textures, two of the ablations are the same draw. */
static bool is_run(enum ablation ablation, bool has_textures) {
    return has_textures || ablation != ABLATION_TINY_TEXTURES;
}

/* A driver compiles each variant of a draw at its first use. */
static const char *warm_up(const struct job *job) {
    const struct repeated_draw *draw = job->probe->draw;
    enum variant_refusal refusal = VARIANT_NOT_REFUSED;
    for (enum ablation ablation = 0; !refusal && ablation < ABLATION_COUNT; ablation++) {
        if (!ablation_has(ablation, EXPERIMENT_NULL_VIEWPORT) &&
            is_run(ablation, job->has_textures)) {
            struct override override;
            override_begin(&override, ablation_experiments[ablation] |
                                          EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT));
            refusal = override.altered.flat_refusal;
            draw->issue_start(draw->data);
            override_end(&override);
        }
    }
    return variant_refusals[refusal].text;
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

static void time_ablation(const struct repeated_draw *draw, enum ablation ablation, size_t repeats,
                          bool overlaps, struct timer *timer) {
    struct override override;
    override_begin(&override, ablation_experiments[ablation]);
    lead_in(draw, overlaps);
    timer_stamp(timer);
    for (size_t i = 0; i < repeats; i++) {
        draw->issue(draw->data);
    }
    timer_stamp(timer);
    override_end(&override);
}

static double wait_for_ablation(const struct repeated_draw *draw, enum ablation ablation,
                                size_t repeats) {
    double stamps_ms[2];
    time_ablation(draw, ablation, repeats, false,
                  &(struct timer){TIMER_FINISH, .stamps_ms = stamps_ms});
    return stamps_ms[1] - stamps_ms[0];
}

/* The floor is the time of as many draws that cost the driver the same, and the GPU nothing. */
static struct repeated_draw cut(const struct repeated_draw *draw) {
    return (struct repeated_draw){draw->issue_start, draw->issue_start, draw->data};
}

static size_t count_repeats(double draw_ms, double min_ms, size_t max) {
    return draw_ms >= min_ms ? 1
                             : (size_t)number_ceil(min_ms / MAX_OF(draw_ms, min_ms / (double)max));
}

static double wait_for_scissored(const struct repeated_draw *draw, size_t repeats) {
    double least_ms = __builtin_inf();
    for (size_t round = 0; round < PROBE_ROUNDS; round++) {
        double ms = wait_for_ablation(draw, ABLATION_SCISSORED, repeats);
        least_ms = MIN_OF(least_ms, ms);
    }
    return least_ms;
}

static double wait_for_floor(const struct repeated_draw *draw, size_t repeats) {
    struct repeated_draw start = cut(draw);
    return wait_for_scissored(&start, repeats);
}

/*
 * A cut draw that is clipped away gives the GPU nothing, so its wait lacks the wake-up, which would
 * pass for vertex work. That is the part of a wait that does not grow with the repeats.
 */
static double find_missed_wake_up(const struct job *job) {
    const double max_draw_ms = 1; /* beyond which it does not matter */
    const struct probe *probe = job->probe;
    if (number_known(job->result.floor_ms) || probe->order.expected_ms > max_draw_ms) {
        return 0;
    }
    double once_ms = wait_for_scissored(probe->draw, 1);
    double twice_ms = wait_for_scissored(probe->draw, 2);
    return CLAMP(2 * once_ms - twice_ms, 0, once_ms);
}

/* The app's own target may have another format, more samples or more images. */
static void fit_to_real_draw(double *units, double real_ms) {
    double vertex_ms = MIN_OF(units[UNIT_VERTEX], real_ms);
    double pixel_ms = units_sum(units) - units[UNIT_VERTEX];
    if (pixel_ms < vertex_ms / 10) {
        return;
    }
    for (size_t unit = 0; pixel_ms > 0 && unit < UNIT_COUNT; unit++) {
        units[unit] *= (real_ms - vertex_ms) / pixel_ms;
    }
    units[UNIT_VERTEX] = vertex_ms;
}

static void allow_for_mesh(double *units, struct mesh_size mesh) {
    if (units_is_fine_mesh((double)mesh.triangles, mesh.pixels)) {
        units_count_setup_as_vertex(units, units_sum(units));
    }
}

struct waits {
    const struct repeated_draw *draw;
    size_t repeats;
    double floor_ms; /* for all the repeats */
};

static double read_ablation(struct waits waits, enum ablation ablation) {
    double ms = wait_for_ablation(waits.draw, ablation, waits.repeats);
    return (ms - waits.floor_ms) / (double)waits.repeats;
}

/* Other work on the machine can only lengthen a wait, so each ablation gets its least reading. */
static void read_ablations(struct waits waits, size_t rounds, bool has_textures, double *ms) {
    for (size_t round = 0; round < rounds; round++) {
        for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
            double reading_ms =
                is_run(ablation, has_textures) ? read_ablation(waits, ablation) : ms[ABLATION_FULL];
            ms[ablation] = round == 0 ? reading_ms : MIN_OF(ms[ablation], reading_ms);
        }
    }
}

static void probe_by_waiting(struct job *job) {
    const double max_over_expected = 1.25;
    const struct repeated_draw *draw = job->probe->draw;
    const struct probe_order *order = &job->probe->order;
    double floor_ms = wait_for_floor(draw, 1);
    job->result.floor_ms = floor_ms > empty_wait_ms ? floor_ms : UNKNOWN;
    double wake_up_ms = find_missed_wake_up(job);
    floor_ms += wake_up_ms;
    double min_ms = MIN_WAITED_SIGNAL * floor_ms;
    double draw_ms = number_known(order->weighed_ms) ? order->weighed_ms : order->expected_ms;
    /* A short draw's time in the frame may be mostly the driver's, or that of a wake-up. */
    if (draw_ms < MAX_WAITED_REPEATS * floor_ms) {
        double alone_ms = wait_for_ablation(draw, ABLATION_FULL, 1) - floor_ms;
        draw_ms = MIN_OF(draw_ms, alone_ms);
    }
    struct waits waits = {draw, count_repeats(draw_ms, min_ms, MAX_WAITED_REPEATS), floor_ms};
    job->result.noise_ms = floor_ms / (double)waits.repeats;
    size_t rounds =
        (size_t)CLAMP((order->is_hurried ? FIRST_ROUNDS_MS : ROUNDS_MS) / MAX_OF(draw_ms, min_ms),
                      1, PROBE_ROUNDS);
    if (waits.repeats > 1) {
        waits.floor_ms = wait_for_floor(draw, waits.repeats) + wake_up_ms;
    }
    double ms[ABLATION_COUNT];
    read_ablations(waits, rounds, job->has_textures, ms);
    /* The first reading meets the work that the app has just handed to its other threads. */
    if (rounds == 1 && job->has_textures && ms[ABLATION_FULL] > max_over_expected * draw_ms) {
        double again_ms = read_ablation(waits, ABLATION_FULL);
        ms[ABLATION_FULL] = MIN_OF(ms[ABLATION_FULL], again_ms);
    }
    units_estimate(ms, job->result.units);
    bool was_held_up = job->has_plain_target && order->weighed_ms > units_sum(job->result.units);
    if (order->weighed_ms > min_ms && !was_held_up) {
        fit_to_real_draw(job->result.units, order->weighed_ms);
    }
    allow_for_mesh(job->result.units, job->mesh);
}

/* Returns whether the GPU has yet to begin, and so will not wait for the CPU in any span. */
static bool stamp_rounds(const struct repeated_draw *draw, struct stamped_probe *stamped) {
    struct repeated_draw start = cut(draw);
    bool overlaps = stamped->rounds > 1;
    stamped->timer.count = 0;
    for (size_t round = 0; round < stamped->rounds; round++) {
        time_ablation(&start, ABLATION_SCISSORED, stamped->repeats, overlaps, &stamped->timer);
        for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
            if (is_run(ablation, stamped->has_textures)) {
                time_ablation(draw, ablation, stamped->repeats, overlaps, &stamped->timer);
            }
        }
    }
    bool is_ahead = !queries_are_ready(stamped->timer.queries, 1);
    gl_Flush();
    return is_ahead;
}

static bool has_queries(struct query_ring *ring) {
    bool has_all = true;
    for (size_t i = 0; has_all && i <= PIXEL_QUERY; i++) {
        has_all = query_ring_get(ring, GL_HOLDER_TIMESTAMPS, i) != 0;
    }
    return has_all;
}

static void probe_by_stamps(struct job *job) {
    const double margin = 1.5;
    const struct probe *probe = job->probe;
    struct query_ring *ring = &probe->late->ring;
    struct stamped_probe *stamped = &probe->late->probes[query_ring_head(ring)];
    bool is_long = probe->order.expected_ms >= long_draw_ms;
    *stamped = (struct stamped_probe){
        .order = probe->order,
        .rounds = is_long ? 1 : PROBE_ROUNDS,
        .has_textures = job->has_textures,
        .mesh = job->mesh,
        .repeats =
            count_repeats(probe->order.expected_ms,
                          MIN_STAMPED_SIGNAL * probe->calibration->floor_ms, MAX_STAMPED_REPEATS),
        .timer = {TIMER_QUERY, ring->queries[query_ring_head(ring)], stamped->stamps_ms},
    };
    int64_t began_ns = real_time_ns();
    job->stamped = stamped;
    job->is_ahead_of_gpu = stamp_rounds(probe->draw, stamped);
    double issue_ms = ns_to_ms(real_time_ns() - began_ns);
    if (!job->is_ahead_of_gpu && !is_long && probe->calibration->test_draw_ms > 0 &&
        test_draws_are_harmless()) {
        test_draws_keep_gpu_busy(margin * issue_ms, probe->calibration->test_draw_ms, NULL);
        stamp_rounds(probe->draw, stamped);
    }
}

/* GLES has no query that counts, and reading pixels stalls the GPU, so a count is used again. */
static struct mesh_size measure_mesh(const struct probe *probe, const struct scratch *target,
                                     bool is_stamped) {
    const unsigned max_uses = 16;
    struct mesh_size mesh = {probe->draw->triangles, UNKNOWN};
    if (mesh.triangles < MIN_MESH_TRIANGLES) {
        return mesh;
    }
    if (!is_stamped) {
        mesh.pixels = mesh_pixels_count(probe->draw, target);
        return mesh;
    }
    if (gl_has(GL_FEATURE_DESKTOP)) {
        mesh.query = query_ring_get(&probe->late->ring, GL_HOLDER_TIMESTAMPS, PIXEL_QUERY);
        mesh_pixels_query(probe->draw, mesh.query);
        return mesh;
    }
    struct mesh_size *known =
        &probe->late->meshes[id_hash(0, &mesh.triangles, sizeof mesh.triangles) % KNOWN_MESHES];
    if (known->triangles != mesh.triangles || known->uses++ == max_uses) {
        mesh.pixels = mesh_pixels_count(probe->draw, target);
        *known = mesh;
    }
    return *known;
}

static void run_in_scratch(void *data, const struct scratch *scratch) {
    struct job *job = data;
    const struct probe *probe = job->probe;
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    job->has_textures = gl_sampled_textures(sampled) > 0;
    job->result.refusal = warm_up(job);
    if (job->result.refusal || gl_guard_failed()) {
        job->result.refusal = job->result.refusal ? job->result.refusal : SCRATCH_DRAW_FAILED;
        return;
    }
    bool is_stamped = probe->calibration && has_queries(&probe->late->ring);
    job->mesh = measure_mesh(probe, scratch, is_stamped);
    struct scratch_depth depth =
        scratch_depth_attach(job->app_framebuffer, job->depth_format, scratch);
    /* The first write to new memory is slow. */
    gl_Clear(GL_COLOR_BUFFER_BIT);
    if (is_stamped) {
        probe_by_stamps(job);
    } else {
        probe_by_waiting(job);
    }
    scratch_depth_detach(&depth);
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

/* Returns how long the GPU took over it. */
static double take_oldest(struct late_probes *late) {
    struct stamped_probe *stamped = &late->probes[query_ring_tail(&late->ring)];
    timer_read(&stamped->timer);
    query_ring_pop(&late->ring);
    size_t span = 0;
    double floor_ms = median_of_span(stamped, span++);
    double ms[ABLATION_COUNT];
    for (enum ablation ablation = 0; ablation < ABLATION_COUNT; ablation++) {
        ms[ablation] = is_run(ablation, stamped->has_textures)
                           ? (median_of_span(stamped, span++) - floor_ms) / (double)stamped->repeats
                           : ms[ABLATION_FULL];
    }
    struct probe_result result = {stamped->order, .noise_ms = floor_ms / (double)stamped->repeats,
                                  .floor_ms = UNKNOWN};
    units_estimate(ms, result.units);
    if (stamped->mesh.query) {
        GLuint pixels = 0;
        gl_GetQueryObjectuiv(stamped->mesh.query, GL_QUERY_RESULT, &pixels);
        stamped->mesh.pixels = pixels;
    }
    allow_for_mesh(result.units, stamped->mesh);
    sampled_frame_add_result(&result);
    return timer_elapsed_ms(&stamped->timer);
}

static void take_all(struct late_probes *late) {
    while (!query_ring_is_empty(&late->ring)) {
        take_oldest(late);
    }
}

void probe_take_ready(struct late_probes *late) {
    while (!query_ring_is_empty(&late->ring) &&
           timer_is_ready(&late->probes[query_ring_tail(&late->ring)].timer)) {
        own_time_add_on_gpu(DISTURBED_BY_SAMPLING, take_oldest(late));
    }
}

/*
 * A GPU that has begun the probe has only vhud's work left, and waiting for that keeps it out of
 * the app's later frames. One that is behind would stall the app, and so is asked later.
 */
void probe_run(const struct probe *probe) {
    struct job job = {probe, gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER),
                      scratch_depth_format(), .result = {probe->order, .floor_ms = UNKNOWN}};
    job.has_plain_target =
        !job.app_framebuffer && !gl_hazards(GL_HAZARDS_OF_CALLS) && gl_get_integer(GL_SAMPLES) <= 1;
    if (probe->calibration && !probe->may_be_late && !gl_hazards(GL_HAZARDS_OF_WAITING)) {
        timer_wait_for_gpu(DISTURBED_BY_SAMPLING);
    }
    if (probe->calibration && query_ring_is_full(&probe->late->ring)) {
        struct own_span span = own_time_begin_wait(DISTURBED_BY_SAMPLING);
        take_oldest(probe->late);
        own_time_end(span);
    }
    const char *refusal = scratch_draw(GL_HAZARDS_OF_REPEATING, NULL, run_in_scratch, &job);
    job.result.refusal = job.result.refusal ? job.result.refusal : refusal;
    if (!job.stamped || job.result.refusal) {
        sampled_frame_add_result(&job.result);
        return;
    }
    query_ring_push(&probe->late->ring);
    if (!job.is_ahead_of_gpu || !probe->may_be_late) {
        take_all(probe->late);
    }
}
