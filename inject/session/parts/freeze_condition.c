#include "inject/session/parts/freeze_condition.h"

#include "base/log.h"
#include "base/real_time.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/script.h"
#include "profiler/trigger.h"

enum {
    MAX_REFUSED_MATCHES = 5,
    COST_PERIOD_NS = 500 * NS_PER_MS,
};

static struct armed {
    struct trigger trigger; /* with no terms unless it is armed */
    uint64_t batch;
    bool is_from_script;
    uint64_t viewer;
    bool is_planned; /* a frame has begun since the arming */
    uint64_t judged_frames;
    uint64_t unmet_frame; /* the latest that was judged not to meet it */
    unsigned known_terms; /* a bit for each that has had a value */

    /* The frames that met it, and could not be frozen */
    uint64_t missed;
    unsigned refused_matches;
    struct error last_miss;
    struct error refusal; /* of the latest frame; empty if that was captured */

    double cost_ms; /* the mean of the last period */
    struct frame_time_sum open_period;
    int64_t period_ends_ns;
} armed;

static uint64_t met_frame;
static struct error met_text;

const char *freeze_condition_text(void) {
    return armed.trigger.count ? armed.trigger.text : NULL;
}

static bool holds_script_files(void) {
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_held_at(i)); i++) {
        if (queued->origin == FROM_SCRIPT && command_writes_file(&queued->command)) {
            return true;
        }
    }
    return false;
}

void freeze_condition_forget(void) {
    armed.trigger.count = 0;
    met_frame = 0;
}

static void disarm(void) {
    armed.trigger.count = 0;
    queue_release_held();
    hud_state_invalidate();
}

void freeze_condition_cancel(void) {
    if (!freeze_condition_text()) {
        return;
    }
    const struct queued *first = queue_held_at(0);
    if (first && first->batch == armed.batch && holds_script_files()) {
        log_message(
            "'freeze when %s' has ended unmet, so the commands that count on it are dropped",
            armed.trigger.text);
        script_note_failure();
    }
    disarm();
    queue_fail_dependents(armed.batch, "it was not run, since 'freeze when' was cancelled");
}

uint64_t freeze_condition_viewer(void) {
    return freeze_condition_text() ? armed.viewer : 0;
}

bool freeze_condition_arm(const struct queued *queued, struct error *error) {
    struct trigger trigger;
    if (!trigger_parse(&trigger, queued->command.text, error)) {
        return false;
    }
    freeze_condition_cancel();
    armed = (struct armed){trigger, queued->batch, queued->origin == FROM_SCRIPT, queued->viewer,
                           .cost_ms = UNKNOWN};
    if (!queue_hold(queued->batch, armed.is_from_script)) {
        freeze_condition_cancel();
        return FAIL(error, "out of memory");
    }
    return true;
}

void freeze_condition_plan(struct frame_plan *plan) {
    if (freeze_condition_text()) {
        armed.is_planned = true;
        plan->capture_may_wait |= !plan->captures;
        plan->captures = true;
        plan->captures_next = true;
        plan->measures_capture = true;
    }
}

static void note_miss(const struct sample *sample, uint64_t frame, const char *why,
                      const char *reason) {
    error_format(&armed.last_miss, "frame %llu met '%s' with %s, but %s%s",
                 (unsigned long long)frame, armed.trigger.text,
                 trigger_describe(&armed.trigger, sample).text, why, reason);
    /* A condition that the present decides may be missed in every frame. */
    if (armed.missed++ < MAX_REFUSED_MATCHES) {
        log_message("%s", armed.last_miss.text);
        hud_state_invalidate();
    }
}

static void note_refused_match(const struct sample *sample) {
    note_miss(sample, present_frame_number(), "it cannot be frozen, because ", armed.refusal.text);
    if (++armed.refused_matches < MAX_REFUSED_MATCHES) {
        return;
    }
    log_message("'freeze when' gives up after %d such frames", MAX_REFUSED_MATCHES);
    hud_state_notify(NOTICE_FAILURE, "'freeze when' gives up: %s", armed.last_miss.text);
    if (armed.is_from_script) {
        script_note_failure();
    }
    disarm();
    queue_drop_dependents(armed.batch);
}

static void freeze_this_frame(const struct sample *sample) {
    met_frame = present_frame_number();
    error_format(&met_text, "'%s' is met by %s.", armed.trigger.text,
                 trigger_describe(&armed.trigger, sample).text);
    if (armed.missed) {
        text_format_more(met_text.text, sizeof met_text.text, " It is not the first: %s.",
                         armed.last_miss.text);
    }
    disarm();
    queue_add_first(&(struct command){COMMAND_FREEZE}, armed.viewer);
}

void freeze_condition_judge(struct surface *surface) {
    if (!freeze_condition_text() || !armed.is_planned) {
        return;
    }
    const struct frame_report *report = &surface->report;
    frame_clock_note_capture(&surface->clock, report->tally.counts[TALLY_CALLS]);
    struct frame_duration time = frame_clock_peek(&surface->clock);
    struct sample sample = *history_newest(&surface->history);
    sample_set_times(&sample, &time);
    armed.judged_frames++;
    armed.known_terms |= trigger_known_terms(&armed.trigger, &sample);
    enum capture_outcome outcome = report->capture.outcome;
    error_format(&armed.refusal, "%s",
                 outcome == CAPTURE_REFUSED ? report->capture.refusal.text : "");
    if (!trigger_fires(&armed.trigger, &sample)) {
        armed.unmet_frame = present_frame_number();
    } else if (outcome == CAPTURE_DONE) {
        freeze_this_frame(&sample);
    } else if (outcome == CAPTURE_REFUSED) {
        note_refused_match(&sample);
    } else {
        note_miss(&sample, present_frame_number(), "it had begun before its capture could", "");
    }
}

static void add_cost(double ms) {
    armed.open_period.ms += ms;
    armed.open_period.frames++;
    if (real_time_ns() >= armed.period_ends_ns) {
        armed.cost_ms = armed.open_period.ms / (double)armed.open_period.frames;
        armed.open_period = (struct frame_time_sum){0};
        armed.period_ends_ns = real_time_ns() + COST_PERIOD_NS;
        hud_state_invalidate();
    }
}

void freeze_condition_publish(struct surface *surface, const struct frame_duration *time) {
    if (!freeze_condition_text() || !armed.is_planned || !number_known(time->frame_ms)) {
        return;
    }
    add_cost(time->own_ms);
    const struct sample *sample = history_newest(&surface->history);
    if (armed.unmet_frame == present_frame_count() && trigger_fires(&armed.trigger, sample)) {
        note_miss(sample, armed.unmet_frame, "only once it was presented, too late to be frozen",
                  "");
    }
}

struct hud_condition freeze_condition_describe(void) {
    struct hud_condition condition = {freeze_condition_text(), UNKNOWN};
    if (condition.text) {
        condition.cost_ms = armed.cost_ms;
        condition.refusal = armed.refusal.text[0] ? armed.refusal.text : NULL;
        condition.last_miss = armed.missed ? armed.last_miss.text : NULL;
    }
    condition.met = met_frame == present_frame_number() ? met_text.text : NULL;
    return condition;
}

bool freeze_condition_report_end(void) {
    if (!freeze_condition_text()) {
        return false;
    }
    struct error words;
    error_format(&words, "'freeze when %s' froze none of %llu frames", armed.trigger.text,
                 (unsigned long long)armed.judged_frames);
    if (armed.missed) {
        text_format_more(words.text, sizeof words.text, ", though %llu met it",
                         (unsigned long long)armed.missed);
    }
    for (size_t i = 0; armed.judged_frames && i < armed.trigger.count; i++) {
        if (!(armed.known_terms >> i & 1)) {
            text_format_more(words.text, sizeof words.text, "; %s never had a value",
                             armed.trigger.terms[i].comparison.name);
        }
    }
    log_message("%s%s", words.text, queue_held_at(0) ? "; the commands after it did not run" : "");
    return holds_script_files();
}
