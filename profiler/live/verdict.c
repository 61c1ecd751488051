#include "profiler/live/verdict.h"

#include "base/number.h"

/* A quarter of a refresh at 60 Hz. */
static const double comfortable_ms = 1000.0 / 240;

#define EXPLAIN(verdict, ...)                                                                      \
    text_format_more((verdict)->explanation, sizeof(verdict)->explanation, __VA_ARGS__)
#define ADVISE(verdict, ...) text_format((verdict)->advice, sizeof(verdict)->advice, __VA_ARGS__)

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static const char *noun_of(enum cost cost) {
    return cost_types[cost].noun;
}

struct words {
    char text[48];
};

static struct words say_ms(double ms) {
    struct words words;
    text_format(words.text, sizeof words.text, "%.*f ms", number_decimals(ms), ms);
    return words;
}

static struct words say_estimate(struct estimate estimate) {
    int decimals = number_decimals(estimate.ms);
    struct words words;
    text_format(words.text, sizeof words.text, "%.*f ± %.*f ms", decimals, estimate.ms, decimals,
                estimate.margin_ms);
    return words;
}

/* Of the GPU's costs, this is all of the work, and not just what the CPU waited for. */
static struct estimate measured(const struct verdict *verdict, enum cost cost) {
    const struct estimate *totals = verdict->evidence.gpu.totals.parts;
    if (cost == COST_COMMANDS) {
        return totals[verdict->evidence.gpu.includes_calls ? TOTAL_DRIVER : TOTAL_COMMANDS];
    }
    return cost >= GPU_COST_COUNT
               ? verdict->judgement.parts[cost]
               : totals[cost == COST_GPU ? TOTAL_UNATTRIBUTED : (enum total)cost];
}

static void explain_cost(struct verdict *verdict) {
    const struct judgement *judgement = &verdict->judgement;
    enum cost cost = judgement->leader;
    if (cost < GPU_COST_COUNT) {
        EXPLAIN(verdict, "A frame takes %s. Of %s %s", say_ms(judgement->busy_ms).text,
                verdict->source == GPU_FROM_REPLAY ? "its replay's" : "its rendering's",
                say_ms(verdict->evidence.gpu.totals.whole.ms).text);
    } else {
        EXPLAIN(verdict, "Of a frame's %s", say_ms(judgement->busy_ms).text);
    }
    EXPLAIN(verdict, ", %s go to %s.", say_estimate(measured(verdict, cost)).text, noun_of(cost));
    if (judgement->limit == LIMIT_BLOCKED) {
        EXPLAIN(verdict, " A delayed frame waits just as long.");
    }
}

static void explain_cap(struct verdict *verdict) {
    const struct judgement *judgement = &verdict->judgement;
    EXPLAIN(
        verdict,
        "Of a frame's %s, %s are a wait %s, which shrinks when the frame is delayed. The work takes %s",
        say_ms(judgement->busy_ms).text, say_ms(judgement->parts[judgement->leader].ms).text,
        judgement->leader == COST_VSYNC ? "for the display" : "outside GL",
        say_ms(judgement->work_ms).text);
    if (judgement->next != COST_NONE) {
        EXPLAIN(verdict, ", led by %s", noun_of(judgement->next));
    }
    EXPLAIN(verdict, ".");
}

static void explain_unapplied(struct verdict *verdict) {
    const struct refused_draws *refused = &verdict->unaltered.refused;
    const struct variant_refusal_words *words = &variant_refusals[refused->reason];
    const struct culprit *culprit = &verdict->culprits[COST_GPU];
    if (verdict->source == GPU_UNMEASURED) {
        EXPLAIN(verdict, "The app waits for the GPU, whose work could not be measured.");
        ADVISE(verdict, "Diagnose again while the app keeps drawing.");
        return;
    }
    EXPLAIN(verdict, "Of the GPU's %s, %s cannot be divided among its parts.",
            say_ms(verdict->evidence.gpu.totals.whole.ms).text,
            say_ms(measured(verdict, COST_GPU).ms).text);
    if (refused->count > 0) {
        EXPLAIN(verdict, " The flat shader did not apply to %zu draw%s, because %s.",
                refused->count, plural(refused->count), words->reason);
    }
    if (culprit->name[0]) {
        EXPLAIN(verdict, " Most goes to %s.", culprit->name);
    }
    if (words->remedy) {
        ADVISE(verdict, "To get a verdict, %s.", words->remedy);
    } else if (verdict->source == GPU_FROM_REPLAY) {
        ADVISE(verdict, "Take a profile, which still times each draw as a whole.");
    } else {
        ADVISE(verdict,
               "Diagnose a frame that can be frozen, or time its passes in the panel 'scopes'.");
    }
}

static void explain_doubt(struct verdict *verdict) {
    const struct judgement *judgement = &verdict->judgement;
    const struct watch_summary *watch = &verdict->evidence.watch;
    switch (judgement->doubt) {
    case DOUBT_FEW_FRAMES:
        EXPLAIN(verdict, "The app drew too few frames to judge: %zu while it was watched.",
                watch->frames);
        ADVISE(verdict, "Diagnose again while the app keeps drawing.");
        break;
    case DOUBT_UNSTEADY:
        EXPLAIN(verdict, "The times vary too much to tell. ");
        explain_cost(verdict);
        ADVISE(verdict, "Diagnose again in a steady scene, on a machine that is otherwise idle.");
        break;
    case DOUBT_SCENE_CHANGED:
        EXPLAIN(
            verdict,
            "The scene changed. The watched frames had %.0f draws and took %s, but the replayed one has %.0f and takes %s.",
            watch->mean[WATCHED_DRAWS], say_ms(judgement->busy_ms).text,
            verdict->evidence.gpu.draws, say_ms(verdict->evidence.gpu.totals.whole.ms).text);
        ADVISE(verdict, "Diagnose again in a steady scene.");
        break;
    case DOUBT_NOT_APPLIED:
        explain_unapplied(verdict);
        break;
    default:
        EXPLAIN(verdict,
                "Of a frame's %s, %s are waits in GL that its own rendering does not explain.",
                say_ms(judgement->busy_ms).text, say_ms(judgement->parts[COST_WAITS].ms).text);
        ADVISE(verdict,
               "Look for other work on the GPU: another process, another context, or "
               "frames that are unlike the rest.");
    }
}

static void explain_circumstances(struct verdict *verdict) {
    const struct judgement *judgement = &verdict->judgement;
    size_t spared = verdict->unaltered.spared;
    if (judgement->peer != COST_NONE && !judgement->doubt) {
        EXPLAIN(verdict, " It is not alone: %s, %s.", noun_of(judgement->peer),
                say_ms(measured(verdict, judgement->peer).ms).text);
    }
    if (verdict->evidence.caps.misses_refresh) {
        EXPLAIN(verdict, " The frame misses a refresh, and waits %s for the next.",
                say_ms(judgement->parts[COST_VSYNC].ms).text);
    }
    if (judgement->parts[COST_IDLE].ms > judgement->frame_ms / 10) {
        EXPLAIN(verdict, " The app is idle for %.0f%% of the time, which is left out.",
                100 * judgement->parts[COST_IDLE].ms / judgement->frame_ms);
    }
    if (verdict->why_no_replay[0]) {
        EXPLAIN(verdict, " No frame was replayed, because %s.", verdict->why_no_replay);
    }
    if (spared > 0) {
        EXPLAIN(verdict, " %zu draw%s spared, as the results may last.", spared, plural(spared));
    }
}

/* Merging helps only where there are draws to merge. */
static const char *find_advice(const struct verdict *verdict, enum cost cost) {
    const double many_draws = 100;
    bool has_many = verdict->evidence.watch.mean[WATCHED_DRAWS] >= many_draws;
    if (cost == COST_CALLS || cost == COST_COMMANDS) {
        return cost_types[has_many ? COST_COMMANDS : COST_CALLS].advice;
    }
    return cost_types[cost].advice;
}

static struct remedy make_remedy(const struct verdict *verdict, enum cost cost, double saving_ms) {
    const struct culprit *culprit = &verdict->culprits[cost];
    struct remedy remedy = {cost, saving_ms};
    if (culprit->name[0] && culprit->ms > verdict->judgement.weights_ms[cost] / 4) {
        text_format(remedy.text, sizeof remedy.text, "Start with %s. ", culprit->name);
    }
    text_format_more(remedy.text, sizeof remedy.text, "%s", find_advice(verdict, cost));
    return remedy;
}

static void add_remedy(struct verdict *verdict, struct remedy remedy) {
    size_t place = verdict->remedy_count;
    for (; place > 0 && verdict->remedies[place - 1].saving_ms < remedy.saving_ms; place--) {
        if (place < VERDICT_MAX_REMEDIES) {
            verdict->remedies[place] = verdict->remedies[place - 1];
        }
    }
    if (place < VERDICT_MAX_REMEDIES) {
        verdict->remedies[place] = remedy;
        verdict->remedy_count += verdict->remedy_count < VERDICT_MAX_REMEDIES;
    }
}

/* In a tie, neither cost saves much alone, and yet both matter. Under a cap, only that can. */
static void rank_remedies(struct verdict *verdict) {
    const double noticed_share = 0.1;
    const struct judgement *judgement = &verdict->judgement;
    if (judgement->leader >= COST_LIMITER) {
        double saving_ms = MAX_OF(judgement->busy_ms - judgement->work_ms, 0);
        add_remedy(verdict, make_remedy(verdict, judgement->leader, saving_ms));
        return;
    }
    for (enum cost cost = 0; cost < COST_LIMITER && !verdict->is_fast; cost++) {
        double saving_ms = judgement_saving_ms(judgement, cost);
        bool is_named = cost == judgement->leader || cost == judgement->peer;
        if (cost_types[cost].advice &&
            (is_named || saving_ms > noticed_share * judgement->busy_ms)) {
            add_remedy(verdict, make_remedy(verdict, cost, saving_ms));
        }
    }
}

void verdict_put_in_words(struct verdict *verdict) {
    const struct judgement *judgement = &verdict->judgement;
    bool is_capped = !judgement->doubt && judgement->leader >= COST_LIMITER;
    verdict->is_fast = judgement->doubt != DOUBT_FEW_FRAMES && judgement->work_ms < comfortable_ms;
    verdict->text = limit_words[judgement->limit].verdict;
    verdict->explanation[0] = '\0';
    verdict->remedy_count = 0;
    if (judgement->doubt) {
        bool is_unit_in_doubt =
            judgement->doubt == DOUBT_UNSTEADY || judgement->doubt == DOUBT_NOT_APPLIED;
        if (is_unit_in_doubt && judgement->gpu_weight_ms > BUSY_GPU * judgement->busy_ms) {
            verdict->text = "limited by an unknown part of the GPU";
        }
        explain_doubt(verdict);
    } else {
        (is_capped ? explain_cap : explain_cost)(verdict);
        rank_remedies(verdict);
        ADVISE(verdict, "%s", make_remedy(verdict, judgement->leader, 0).text);
    }
    explain_circumstances(verdict);
    if (verdict->is_fast && !is_capped) {
        verdict->text = "comfortably fast";
        ADVISE(verdict, "Nothing needs to change on this device: the app could reach %.0f fps.",
               1000 / judgement->work_ms);
    }
}
