#include "profiler/advice/advice.h"

#include "base/messages.h"
#include "base/real_time.h"

#include <assert.h>

enum {
    LOADING_FRAMES = 30,
    STEADY_FRAMES = 3, /* in a row, so that a single loading frame gives no advice */
    GROWTH_PERIOD_FRAMES = 30,
    LEAKING_PERIODS = 8,
    MIN_LEAKED = 30,
    EVIDENCE_SIZE = 320,
};

struct evidence {
    const struct advisor *advisor;
    const struct tally *tally;
    const struct findings *findings;
    const struct finding *finding;
    unsigned long long count;
    unsigned long long draw; /* that the first finding is in, or comes just before */
    const char *call;
    char object[64];
    char text[EVIDENCE_SIZE];
};

#define DESCRIBE(evidence, ...) text_format((evidence)->text, EVIDENCE_SIZE, __VA_ARGS__)

static void describe_small_batches(struct evidence *it) {
    DESCRIBE(it, "%llu of %llu draws have fewer than %d triangles, the first being draw %llu",
             it->count, (unsigned long long)it->tally->counts[TALLY_DRAWS], BATCH_BIN_TRIANGLES,
             it->draw);
}

static void describe_mergeable(struct evidence *it) {
    DESCRIBE(it, "%llu draws change nothing after the one before, the first being draw %llu",
             it->count, it->draw);
}

static void describe_redundant(struct evidence *it) {
    DESCRIBE(it, "%llu calls set state to what it is already, the first being %s before draw %llu",
             it->count, it->call, it->draw);
}

static void describe_first_call(struct evidence *it) {
    DESCRIBE(it, "%s%s%s comes before draw %llu", it->call, it->object[0] ? " on " : "", it->object,
             it->draw);
    if (it->count > 1) {
        text_format_more(it->text, EVIDENCE_SIZE, ", and %llu more like it", it->count - 1);
    }
}

static void describe_minified(struct evidence *it) {
    const struct found_texture *texture = &it->findings->minified;
    DESCRIBE(it, "draw %llu shrinks %s (%s) to about a third or less", it->draw, texture->name,
             texture->format);
}

static void describe_uncompressed(struct evidence *it) {
    const struct found_texture *texture = &it->findings->uncompressed;
    char size[NUMBER_BYTES_SIZE];
    DESCRIBE(it, "%s (%s) takes %s", texture->name, texture->format,
             number_format_bytes(size, (double)texture->bytes));
}

static void describe_client_arrays(struct evidence *it) {
    DESCRIBE(it, "the app's memory feeds %llu of %llu draws, the first being draw %llu (%s)",
             it->count, (unsigned long long)it->tally->counts[TALLY_DRAWS], it->draw, it->call);
}

static void describe_target(struct evidence *it) {
    DESCRIBE(it, "draw %llu builds on what %s held", it->draw,
             it->finding->name ? it->object : "the window");
}

static void describe_leak(struct evidence *it) {
    size_t kind = (size_t)it->finding->name;
    const struct growth *growth = &it->advisor->growths[kind];
    DESCRIBE(it, "the count of %ss has grown from %llu to %llu in %u frames",
             it->findings->objects[kind].noun, (unsigned long long)growth->first_count,
             (unsigned long long)growth->last_count, growth->periods * GROWTH_PERIOD_FRAMES);
}

static const struct rule {
    const char *title;
    void (*describe)(struct evidence *evidence);
    const char *remedy;
    uint64_t min_count;
    unsigned min_frames;
    bool is_for_mid_run;
    /* The count must be at least this share of that tally. */
    double min_share;
    enum tally_index whole;
    bool saves_only_calls;
} rules[FINDING_COUNT] = {
    [FINDING_SMALL_BATCH] =
        {"Many small batches", describe_small_batches,
         "Put small meshes that share a material in one buffer, or instance them.", 200,
         STEADY_FRAMES, .min_share = 0.5, TALLY_DRAWS, .saves_only_calls = true},
    [FINDING_MERGEABLE] = {"Draws that could be merged", describe_mergeable,
                           "Join them in one draw or multi-draw.", 10, .saves_only_calls = true},
    [FINDING_REDUNDANT_STATE] = {"Redundant state", describe_redundant,
                                 "Remember the state, and skip those calls.", 100, STEADY_FRAMES,
                                 .min_share = 0.25, TALLY_STATE_CHANGES, .saves_only_calls = true},
    [FINDING_BUILD] = {"Shaders built in mid-run", describe_first_call,
                       "Build them while loading, or on another thread.", .is_for_mid_run = true},
    [FINDING_CREATION] = {"Objects created in mid-run", describe_first_call,
                          "Create them while loading, and use them again.", .is_for_mid_run = true},
    [FINDING_STALL] =
        {"Stall", describe_first_call,
         "It waits for the GPU. Drop it, or read through a buffer or a query a frame or two later.",
         .min_frames = STEADY_FRAMES},
    [FINDING_REWRITE] =
        {"Object rewritten while in use", describe_first_call,
         "An earlier draw of the frame reads it, so the driver must wait or copy. Orphan it, or take turns among several."},
    [FINDING_MINIFIED] = {"Minified texture without mipmaps", describe_minified,
                          "Give it mipmaps and a mipmap filter."},
    [FINDING_UNCOMPRESSED] = {"Large uncompressed texture", describe_uncompressed,
                              "ETC2, ASTC or BC would need a quarter of that or less."},
    [FINDING_CLIENT_ARRAYS] = {"Client-side arrays", describe_client_arrays,
                               "They are copied at every draw. Keep them in buffers.",
                               .saves_only_calls = true},
    [FINDING_TARGET_UNCLEARED] =
        {"Target not cleared", describe_target,
         "A tiled GPU must load it first. Clear or invalidate it, unless that content is needed.",
         .min_frames = STEADY_FRAMES},
    [FINDING_TARGET_RESUMED] =
        {"Target bound twice", describe_target,
         "A tiled GPU must store it and load it again. Render the other targets first.",
         .min_frames = STEADY_FRAMES},
    [FINDING_LEAK] = {"Objects keep growing", describe_leak,
                      "If that is not loading, delete those that are done with."},
};

/* The finding's `name` is the index of the first kind that leaks. */
static struct finding look_for_leaks(struct advisor *advisor, const struct findings *findings) {
    struct finding leak = {0};
    for (size_t kind = 0; kind < findings->object_kind_count; kind++) {
        struct growth *growth = &advisor->growths[kind];
        uint64_t count = findings->objects[kind].count;
        if (count > growth->last_count && advisor->frames > GROWTH_PERIOD_FRAMES) {
            growth->periods++;
            growth->last_count = count;
        } else {
            *growth = (struct growth){count, count};
        }
        if (growth->periods >= LEAKING_PERIODS && count - growth->first_count >= MIN_LEAKED &&
            !leak.count) {
            leak =
                (struct finding){.count = 1, .name = kind, .stack = findings->objects[kind].origin};
        }
    }
    return leak;
}

static void report(const struct advisor *advisor, enum finding_id id, const struct finding *finding,
                   struct advised_frame frame) {
    struct evidence evidence = {
        .advisor = advisor,
        .tally = frame.tally,
        .findings = frame.findings,
        .finding = finding,
        .count = finding->count,
        .draw = finding->draws_before + 1,
        .call = finding->call,
    };
    if (finding->noun) {
        text_format(evidence.object, sizeof evidence.object, "%s %llu", finding->noun,
                    (unsigned long long)finding->name);
    }
    rules[id].describe(&evidence);
    messages_add_folded(MESSAGE_ADVICE, id, finding->stack, "%s: in frame %llu, %s. %s",
                        rules[id].title, (unsigned long long)frame.number, evidence.text,
                        rules[id].remedy);
}

static bool has_rested(const struct advisor *advisor, enum finding_id id, int64_t now_ns) {
    int64_t reported_ns = advisor->rules[id].reported_ns;
    return !reported_ns || now_ns - reported_ns >= NS_PER_SECOND;
}

static bool is_in_force(const struct advisor *advisor, const struct rule *rule, uint64_t frame) {
    return (!rule->is_for_mid_run || frame > LOADING_FRAMES) &&
           !(rule->saves_only_calls && advisor->are_calls_cheap);
}

struct stack_needs advisor_plan(const struct advisor *advisor, int64_t now_ns) {
    struct stack_needs needs = {0};
    for (enum finding_id id = 0; id < FINDING_COUNT; id++) {
        bool may_report = is_in_force(advisor, &rules[id], advisor->frames + 1) &&
                          advisor->rules[id].frames_in_a_row + 1 >= rules[id].min_frames &&
                          has_rested(advisor, id, now_ns);
        needs.untraced_findings |= (unsigned)!may_report << id;
    }
    bool begins_period = advisor->frames % GROWTH_PERIOD_FRAMES == 0;
    for (size_t kind = 0; begins_period && kind < MAX_OBJECT_KINDS; kind++) {
        /* Once in a while is enough for a leak that goes on. */
        bool is_due = advisor->growths[kind].periods % LEAKING_PERIODS == LEAKING_PERIODS - 1;
        needs.sampled_kinds |= (unsigned)is_due << kind;
    }
    return needs;
}

void advisor_judge(struct advisor *advisor, struct advised_frame frame) {
    if (!frame.findings->is_collected) {
        return;
    }
    assert(frame.findings->object_kind_count <= MAX_OBJECT_KINDS);
    const double min_share_of_calls = 0.01;
    advisor->are_calls_cheap = frame.share_of_calls < min_share_of_calls;
    struct finding leak = {0};
    if (++advisor->frames % GROWTH_PERIOD_FRAMES == 0) {
        leak = look_for_leaks(advisor, frame.findings);
    }
    for (enum finding_id id = 0; id < FINDING_COUNT; id++) {
        const struct rule *rule = &rules[id];
        const struct finding *finding = id == FINDING_LEAK ? &leak : &frame.findings->items[id];
        __typeof__(*advisor->rules) *state = &advisor->rules[id];
        bool applies =
            finding->count > 0 && finding->count >= rule->min_count &&
            (double)finding->count >= rule->min_share * (double)frame.tally->counts[rule->whole] &&
            is_in_force(advisor, rule, advisor->frames);
        state->frames_in_a_row = applies ? state->frames_in_a_row + 1 : 0;
        if (applies && state->frames_in_a_row >= rule->min_frames && !finding->is_untraced &&
            has_rested(advisor, id, frame.now_ns)) {
            state->reported_ns = frame.now_ns;
            report(advisor, id, finding, frame);
        }
    }
}
