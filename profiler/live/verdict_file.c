/* The `diagnose` file. */
#include "base/number.h"
#include "profiler/live/verdict.h"

static const char *name_of(enum cost cost) {
    return cost == COST_NONE ? NULL : limit_words[cost_types[cost].limit].name;
}

static void write_parts(struct json *json, const char *key, const struct judgement *judgement,
                        bool are_margins) {
    json_begin_object(json, key);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        struct estimate part = judgement_part(judgement, limit);
        json_number(json, limit_words[limit].name, are_margins ? part.margin_ms : part.ms);
    }
    json_end_object(json);
}

static void write_estimate(struct json *json, const char *key, struct estimate estimate) {
    json_begin_row(json, key);
    json_number(json, "ms", estimate.ms);
    json_number(json, "margin_ms", estimate.margin_ms);
    json_end_object(json);
}

static void write_watch(struct json *json, const struct watch_summary *watch) {
    static const char *const keys[WATCHED_COUNT] = {
        [WATCHED_APP] = "app",           [WATCHED_DRIVER] = "driver",
        [WATCHED_GPU_WAIT] = "gpu_wait", [WATCHED_PRESENT] = "present",
        [WATCHED_BLOCKED] = "blocked",   [WATCHED_IDLE] = "idle",
        [WATCHED_HUD] = "hud",           [WATCHED_WORKERS] = "app_threads",
    };
    json_begin_object(json, "watched");
    json_integer(json, "frames", (int64_t)watch->frames);
    json_number(json, "draws", watch->mean[WATCHED_DRAWS]);
    for (enum watched what = 0; what < WATCHED_COUNT; what++) {
        if (keys[what]) {
            write_estimate(json, keys[what],
                           (struct estimate){watch->mean[what], watch->margin[what]});
        }
    }
    json_end_object(json);
}

static void write_gpu(struct json *json, const struct verdict *verdict) {
    const struct totals *totals = &verdict->evidence.gpu.totals;
    if (verdict->source == GPU_UNMEASURED) {
        json_string(json, "gpu", NULL);
        return;
    }
    bool is_replay = verdict->source == GPU_FROM_REPLAY;
    json_begin_object(json, "gpu");
    json_string(json, "source", is_replay ? "replay" : "experiments");
    json_number(json, "frame", is_replay ? (double)verdict->replayed_frame : UNKNOWN);
    variant_refusal_write(json, "no_flat_shader", totals->refused.reason);
    write_estimate(json, "whole", totals->whole);
    for (enum total part = 0; part < TOTAL_COUNT; part++) {
        write_estimate(json, total_names[part], totals->parts[part]);
    }
    json_end_object(json);
}

static void write_remedies(struct json *json, const struct verdict *verdict) {
    json_begin_array(json, "remedies");
    for (size_t i = 0; i < verdict->remedy_count; i++) {
        const struct remedy *remedy = &verdict->remedies[i];
        const struct culprit *culprit = &verdict->culprits[remedy->cost];
        json_begin_row(json, NULL);
        json_string(json, "part", name_of(remedy->cost));
        json_number(json, "saves_ms", remedy->saving_ms);
        json_number(json, "draw", culprit->draw ? (double)culprit->draw : UNKNOWN);
        origin_write(culprit->origin.stack ? &culprit->origin : NULL, json, "function");
        json_string(json, "text", remedy->text);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_trial(struct json *json, const struct verdict *verdict, enum trial_id id) {
    const double *ms = verdict->trials[id].median.of;
    json_begin_row(json, NULL);
    json_string(json, "name", trial_type(id).name);
    json_integer(json, "frames", (int64_t)verdict->trials[id].frames);
    json_number(json, "app_ms", ms[WATCHED_APP] + ms[WATCHED_BLOCKED]);
    json_number(json, "calls_ms", ms[WATCHED_DRIVER]);
    json_number(json, "gpu_wait_ms", MAX_OF(ms[WATCHED_GPU_WAIT], ms[WATCHED_DRAIN]));
    json_number(json, "present_ms", ms[WATCHED_PRESENT]);
    json_number(json, "frame_ms", ms[WATCHED_ELAPSED]);
    json_number(json, "delay_ms", verdict->trials[id].delay_ms);
    json_end_object(json);
}

void verdict_write(const struct verdict *verdict, struct json *json) {
    static const char *const reasons[DOUBT_COUNT] = {
        [DOUBT_FEW_FRAMES] = "few_frames",       [DOUBT_UNSTEADY] = "unsteady",
        [DOUBT_SCENE_CHANGED] = "scene_changed", [DOUBT_NOT_APPLIED] = "not_applied",
        [DOUBT_UNEXPLAINED] = "unexplained",
    };
    const struct judgement *judgement = &verdict->judgement;
    json_begin_object(json, NULL);
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)verdict->frame);
    json_string(json, "verdict", limit_words[judgement->limit].name);
    json_string(json, "reason", reasons[judgement->doubt]);
    json_bool(json, "is_fast", verdict->is_fast);
    json_string(json, "text", verdict->text);
    json_string(json, "evidence", verdict->explanation);
    json_string(json, "advice", verdict->advice);
    json_string(json, "next", name_of(judgement->next));
    json_string(json, "peer", name_of(judgement->peer));
    json_number(json, "frame_ms", judgement->frame_ms);
    json_number(json, "busy_ms", judgement->busy_ms);
    json_integer(json, "spared_draws", (int64_t)verdict->unaltered.spared);
    json_bool(json, "parts_are_estimated", true);
    write_parts(json, "parts", judgement, false);
    write_parts(json, "margins", judgement, true);
    write_remedies(json, verdict);
    write_watch(json, &verdict->evidence.watch);
    write_gpu(json, verdict);
    json_begin_array(json, "trials");
    for (enum trial_id id = 0; id < TRIAL_COUNT; id++) {
        if (verdict->trials[id].frames > 0) {
            write_trial(json, verdict, id);
        }
    }
    json_end_array(json);
    json_end_object(json);
}
