/* From the trials' medians to a verdict, in words and as a file. */
#include "base/json.h"
#include "base/number.h"
#include "profiler/live/diagnosis.h"

const struct limit_words limit_words[LIMIT_COUNT] = {
    [LIMIT_VERTEX] =
        {"vertex", "vertex", "limited by vertices",
         "Use simpler meshes or levels of detail, cull before drawing, index the vertices, or lighten the vertex shader. A profile names the draws."},
    [LIMIT_FRAGMENT] =
        {"fragment", "fragment", "limited by fragment shading",
         "Simplify the costliest fragment shader, move work to the vertices, draw front to back, or render at a lower resolution. A profile names the draws."},
    [LIMIT_TEXTURE] =
        {"texture", "texture", "limited by textures",
         "Add mipmaps, use smaller or compressed textures, take fewer samples, or filter less. A profile names the draws."},
    [LIMIT_RASTER] =
        {"raster", "raster", "limited by raster operations",
         "Cut overdraw and blending, use fewer samples or narrower formats, or clear and copy less. A profile names the draws."},
    [LIMIT_CPU] =
        {"cpu", "app's CPU", "limited by the app's CPU work",
         "Cheaper draws will not help. Look at the app's own code with a CPU profiler, such as perf."},
    [LIMIT_DRIVER] =
        {"driver", "driver calls", "limited by driver calls",
         "Merge or instance small draws, sort them by state, and upload and read back less."},
    [LIMIT_LIMITER] =
        {"limiter", "app waits", "capped by the app's own limiter",
         "The app waits, on a timer or for the display. Turn its frame limit off to see how fast it could run."},
    [LIMIT_VSYNC] =
        {"vsync", "vsync", "capped by vsync",
         "The app keeps up with the display. To see how fast it could run, turn vsync off: experiment no-vsync."},
};

/* A smaller ratio between two times counts as noise. */
static const double clear_ratio = 1.15;

static double trial_ms(const struct verdict *verdict, size_t trial, enum frame_time what) {
    return verdict->trials[trial].ms[what];
}

/* Without draws a capped frame is as long as before, or half as long if it missed a refresh. */
static bool may_be_capped(const struct verdict *verdict) {
    return 2 * clear_ratio * trial_ms(verdict, TRIAL_NO_DRAWS, FRAME_TIME_TOTAL) >
           trial_ms(verdict, ABLATION_FULL, FRAME_TIME_TOTAL);
}

/*
 * How much less was spent on `what` when the frame was delayed, if a cap explains that. A thread
 * that has just slept is also preempted less, which saves a little.
 */
static double absorbed_ms(const struct verdict *verdict, enum frame_time what) {
    const double min_share_of_frame = 0.05;
    double usual_ms = trial_ms(verdict, ABLATION_FULL, what);
    double saved_ms = usual_ms - trial_ms(verdict, TRIAL_DELAYED, what);
    bool is_real =
        may_be_capped(verdict) && saved_ms > MAX_OF(usual_ms, verdict->delay_ms) / 3 &&
        saved_ms > min_share_of_frame * trial_ms(verdict, ABLATION_FULL, FRAME_TIME_TOTAL);
    return is_real ? saved_ms : 0;
}

/* An experiment makes calls of its own around each draw, which are no cost of the app's. */
static double api_ms(const struct verdict *verdict, size_t trial) {
    double own_calls_ms = trial_ms(verdict, trial, FRAME_TIME_CALLS) -
                          trial_ms(verdict, ABLATION_FULL, FRAME_TIME_CALLS);
    return trial_ms(verdict, trial, FRAME_TIME_API) - MAX_OF(own_calls_ms, 0);
}

static void split_api_time(struct verdict *verdict) {
    double *parts = verdict->parts_ms;
    double min_ms = MIN_OF(api_ms(verdict, TRIAL_ONE_PRIMITIVE), api_ms(verdict, ABLATION_FULL));
    double ablation_ms[ABLATION_COUNT];
    for (size_t ablation = 0; ablation < ABLATION_COUNT; ablation++) {
        ablation_ms[ablation] = api_ms(verdict, ablation) - min_ms;
    }
    units_estimate(ablation_ms, parts);
    /* With no draws, the GPU is left with clears, blits and the vertices of display lists. */
    double lists_ms = trial_ms(verdict, TRIAL_NO_DRAWS, FRAME_TIME_LISTS);
    double leftover_ms = MIN_OF(trial_ms(verdict, TRIAL_NO_DRAWS, FRAME_TIME_GPU_WAIT), min_ms);
    parts[LIMIT_RASTER] += leftover_ms;
    parts[LIMIT_VERTEX] += lists_ms;
    parts[LIMIT_DRIVER] = MAX_OF(min_ms - leftover_ms - lists_ms, 0);
}

/* A thread that waits for a busy one is limited by the app's CPU work all the same. */
static bool waits_for_other_threads(const struct verdict *verdict) {
    return trial_ms(verdict, TRIAL_NO_DRAWS, FRAME_TIME_OTHER_THREADS) * clear_ratio >
           trial_ms(verdict, TRIAL_NO_DRAWS, FRAME_TIME_TOTAL);
}

static void split_app_time(struct verdict *verdict) {
    double app_ms = trial_ms(verdict, ABLATION_FULL, FRAME_TIME_APP);
    /* Without draws, no call sleeps on the GPU, so the calls' time is CPU time too. */
    double busy_ms = trial_ms(verdict, TRIAL_NO_DRAWS, FRAME_TIME_THREAD_CPU) -
                     trial_ms(verdict, TRIAL_NO_DRAWS, FRAME_TIME_CALLS);
    busy_ms = waits_for_other_threads(verdict) ? app_ms : CLAMP(busy_ms, 0, app_ms);
    verdict->parts_ms[LIMIT_CPU] = busy_ms;
    verdict->parts_ms[LIMIT_LIMITER] = app_ms - busy_ms;
}

static enum limit largest_part(const double *parts, enum limit end, enum limit except) {
    enum limit largest = LIMIT_COUNT;
    for (enum limit limit = 0; limit < end; limit++) {
        if (limit != except && number_known(parts[limit]) &&
            (largest == LIMIT_COUNT || parts[limit] > parts[largest])) {
            largest = limit;
        }
    }
    return largest;
}

/* The CPU's parts are compared with the sum of the GPU's units. */
static enum limit find_bottleneck(const double *parts) {
    enum limit largest = largest_part(parts, LIMIT_VSYNC, LIMIT_COUNT);
    return units_sum(parts) > parts[largest] ? largest_part(parts, LIMIT_CPU, LIMIT_COUNT)
                                             : largest;
}

#define EXPLAIN(verdict, ...)                                                                      \
    text_format((verdict)->evidence, sizeof(verdict)->evidence, __VA_ARGS__)

static bool find_vsync(struct verdict *verdict) {
    double unsynced_ms = trial_ms(verdict, TRIAL_UNSYNCED, FRAME_TIME_TOTAL);
    double present_ms = trial_ms(verdict, ABLATION_FULL, FRAME_TIME_PRESENT);
    if (absorbed_ms(verdict, FRAME_TIME_PRESENT) > 0) {
        verdict->parts_ms[LIMIT_VSYNC] = present_ms;
        EXPLAIN(
            verdict,
            "Even with vsync off, the present waits for %.2f ms, and less when the frame comes later.",
            present_ms);
        return true;
    }
    verdict->parts_ms[LIMIT_DRIVER] += present_ms;
    /* An app that misses the display's pace is limited by its work, though it waits as well. */
    if (verdict->frame_ms > clear_ratio * unsynced_ms &&
        verdict->frame_ms <
            clear_ratio * trial_ms(verdict, TRIAL_NO_DRAWS_SYNCED, FRAME_TIME_TOTAL)) {
        verdict->parts_ms[LIMIT_VSYNC] = verdict->frame_ms - unsynced_ms;
        EXPLAIN(verdict, "A frame takes %.2f ms, and %.2f ms with vsync off.", verdict->frame_ms,
                unsynced_ms);
        return true;
    }
    return false;
}

static bool find_limiter(struct verdict *verdict) {
    double saved_ms = absorbed_ms(verdict, FRAME_TIME_APP);
    if (saved_ms == 0 || waits_for_other_threads(verdict)) {
        return false;
    }
    /* A limiter that spins cannot be told from the app's work. */
    if (verdict->parts_ms[LIMIT_LIMITER] < saved_ms / 2) {
        verdict->parts_ms[LIMIT_LIMITER] = UNKNOWN;
        verdict->parts_ms[LIMIT_CPU] = UNKNOWN;
    }
    EXPLAIN(verdict,
            "The app spends %.2f ms outside GL, and %.2f ms less when the frame comes later.",
            trial_ms(verdict, ABLATION_FULL, FRAME_TIME_APP), saved_ms);
    return true;
}

static void explain_bottleneck(struct verdict *verdict) {
    static const char *const findings[LIMIT_COUNT] = {
        [LIMIT_VERTEX] = "are saved by cutting each draw to one primitive, pixels aside",
        [LIMIT_FRAGMENT] = "are saved by a flat shader, textures aside",
        [LIMIT_TEXTURE] = "are saved by 2x2 textures",
        [LIMIT_RASTER] = "go to writing pixels, even under a flat shader",
        [LIMIT_CPU] = "are spent outside GL",
        [LIMIT_DRIVER] = "stay in GL calls and the present when the draws do next to nothing",
        [LIMIT_LIMITER] = "are spent asleep outside GL",
    };
    EXPLAIN(verdict, "Of a frame's %.2f ms, %.2f ms %s.",
            trial_ms(verdict, ABLATION_FULL, FRAME_TIME_TOTAL), verdict->parts_ms[verdict->limit],
            findings[verdict->limit]);
    double next_ms = verdict->parts_ms[verdict->next];
    if (clear_ratio * next_ms > verdict->parts_ms[verdict->limit]) {
        text_format_more(verdict->evidence, sizeof verdict->evidence,
                         " It is not alone: %s, %.2f ms.", limit_words[verdict->next].part,
                         next_ms);
    }
}

void verdict_judge(struct verdict *verdict) {
    bool is_window = verdict->trials[TRIAL_AS_IS].frames > 0;
    verdict->frame_ms =
        trial_ms(verdict, is_window ? TRIAL_AS_IS : ABLATION_FULL, FRAME_TIME_TOTAL);
    verdict->parts_ms[LIMIT_VSYNC] = 0;
    split_api_time(verdict);
    split_app_time(verdict);
    bool is_capped = true;
    if (find_vsync(verdict)) {
        verdict->limit = LIMIT_VSYNC;
    } else if (find_limiter(verdict)) {
        verdict->limit = LIMIT_LIMITER;
    } else {
        verdict->limit = find_bottleneck(verdict->parts_ms);
        is_capped = false;
    }
    verdict->next = largest_part(verdict->parts_ms, LIMIT_LIMITER, verdict->limit);
    if (!is_capped) {
        explain_bottleneck(verdict);
    }
    if (verdict->spared_draws > 0) {
        text_format_more(
            verdict->evidence, sizeof verdict->evidence,
            " %zu draw%s spared, as the results may last. Their GPU time counts as raster or driver calls.",
            verdict->spared_draws, verdict->spared_draws == 1 ? "" : "s");
    }
}

static void write_trial(struct json *json, const struct verdict *verdict, size_t trial) {
    static const char *const keys[FRAME_TIME_COUNT] = {
        [FRAME_TIME_APP] = "app_ms",           [FRAME_TIME_CALLS] = "calls_ms",
        [FRAME_TIME_GPU_WAIT] = "gpu_wait_ms", [FRAME_TIME_PRESENT] = "present_ms",
        [FRAME_TIME_TOTAL] = "frame_ms",
    };
    json_begin_row(json, NULL);
    json_string(json, "name", trial_names[trial]);
    json_integer(json, "frames", (int64_t)verdict->trials[trial].frames);
    for (enum frame_time what = 0; what < FRAME_TIME_COUNT; what++) {
        if (keys[what]) {
            json_number(json, keys[what], trial_ms(verdict, trial, what));
        }
    }
    json_end_object(json);
}

void verdict_write(const struct verdict *verdict, struct json *json) {
    const struct limit_words *words = &limit_words[verdict->limit];
    json_begin_object(json, NULL);
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)verdict->frame);
    json_string(json, "verdict", words->name);
    json_string(json, "text", words->verdict);
    json_string(json, "evidence", verdict->evidence);
    json_string(json, "advice", words->advice);
    json_string(json, "next", limit_words[verdict->next].name);
    json_number(json, "frame_ms", verdict->frame_ms);
    json_integer(json, "spared_draws", (int64_t)verdict->spared_draws);
    json_bool(json, "parts_are_estimated", true);
    json_begin_object(json, "parts");
    for (size_t limit = 0; limit < LIMIT_COUNT; limit++) {
        json_number(json, limit_words[limit].name, verdict->parts_ms[limit]);
    }
    json_end_object(json);
    json_begin_array(json, "trials");
    for (size_t trial = 0; trial < TRIAL_COUNT && verdict->trials[trial].frames; trial++) {
        write_trial(json, verdict, trial);
    }
    json_end_array(json);
    json_end_object(json);
}
