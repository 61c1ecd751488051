/* The results of profiling a frame, as plain data that outlives the frame. */
#pragma once

#include "base/json.h"
#include "base/variant_refusal.h"
#include "frame_debugger/caveats.h"
#include "frame_debugger/summary.h"
#include "profiler/gpu_timer.h"
#include "profiler/replay/totals.h"

/* The properties by which draws are grouped. The first five are the criteria of buckets. */
enum label_kind {
    LABEL_PROGRAM,
    LABEL_TEXTURES,
    LABEL_RASTER,
    LABEL_TARGET,
    LABEL_FUNCTION,
    LABEL_GROUP,
    LABEL_KIND_COUNT,
    CRITERION_COUNT = LABEL_GROUP,
};

/* All but the function. */
#define STATE_CRITERIA ((1U << LABEL_FUNCTION) - 1)

extern const struct choices criterion_choices;

/* Of one draw, or summed over several. */
struct profile_cost {
    double ms;
    double units[UNIT_COUNT]; /* estimates, and UNKNOWN where there is none */
    double pixels;            /* that pass the depth and stencil tests; may be UNKNOWN */
    size_t draw_count;
};

/* One value of a label_kind: a particular program, target and so on. */
struct profile_label {
    enum label_kind kind;
    size_t number;
    char name[2 * FRAME_NAME_SIZE];
    char innermost[FRAME_NAME_SIZE]; /* of a group, whose name is its whole path */
    double area;                     /* of a target, in pixels */
    bool is_cleared;          /* of a target; otherwise the frame may redraw only a part of it */
    bool may_discard;         /* of a program */
    struct origin origin;     /* of a function: that of its first event */
    struct profile_cost cost; /* clears, blits and dispatches count in its `ms` */
};

/* A draw, or one of the others: a clear, blit, resolve or dispatch. */
struct profile_event {
    enum frame_event_kind kind;
    bool is_resolve; /* a blit from a multisampled image */
    bool has_label;  /* of the app's, which it is then named after */
    const char *call;
    size_t draws_before;
    struct profile_label *labels[LABEL_KIND_COUNT]; /* only draws have the first three */
    int64_t triangles;
    struct profile_cost cost;
    double noise_ms;
    double alone_ms; /* on an idle GPU, where that is clearly more; else UNKNOWN */
    enum unit bound;
    enum variant_refusal flat_refusal; /* why some of its units are unknown */
    bool may_discard;                  /* so an ablation may change which fragments survive */
    size_t bucket;                     /* its id */
};

struct profile_bucket {
    size_t id;                                      /* from 1, in order of first use; draws first */
    struct profile_label *labels[LABEL_KIND_COUNT]; /* NULL where its draws differ */
    struct profile_cost cost;
    size_t first_rank;
    size_t count; /* of its events, which are all draws or all of one other kind */
};

enum what_if_case {
    WHAT_IF_AS_IS,
    WHAT_IF_SKIPPED,
    WHAT_IF_FLAT_SHADER,
    WHAT_IF_TINY_TEXTURES,
    WHAT_IF_EDITED,
    WHAT_IF_COUNT,
};

/* The whole frame's time with one bucket changed. UNKNOWN where there is nothing to change. */
struct profile_what_if {
    size_t bucket; /* its id; 0 for none */
    double ms[WHAT_IF_COUNT];
    double noise_ms[WHAT_IF_COUNT];
    enum variant_refusal flat_refusal; /* of any of its draws, which leaves that case UNKNOWN */
};

struct profile {
    uint64_t frame;
    const char *api;
    struct frame_caveats caveats;
    struct timer_calibration timer;
    bool has_changed_timer; /* since the parts missed the whole frame */
    size_t rounds;
    bool is_complete;
    double first_ranking_ms; /* both since profiling began */
    double took_ms;

    double frame_ms;         /* a whole replay, measured apart from the draws */
    struct profile_cost sum; /* of the draws */
    double others_ms;
    double between_ms;     /* uploads and other costly calls between the events */
    double timed_apart_ms; /* the sum of those three, before they were fitted to `frame_ms` */
    double overdraw;
    struct totals totals; /* whose whole is `frame_ms` */

    size_t draw_count;
    struct profile_event *draws; /* indexed by draw number - 1 */
    ARRAY(struct profile_event) others;
    ARRAY(struct profile_label *) labels; /* owned; costliest first */
    uint64_t names_hash; /* of the frame's origins, when the functions were labelled */

    unsigned criteria;                    /* a bit for each that is on */
    ARRAY(struct profile_bucket) buckets; /* costliest first */
    size_t *ranking;                      /* entry numbers: by bucket, then costliest first */
    struct profile_what_if what_if;
};

struct profile *profile_create(uint64_t frame, size_t draw_count);
void profile_destroy(struct profile *profile);

/* NULL without memory. */
struct profile_label *profile_add_label(struct profile *profile, enum label_kind kind);

/*
 * Labels each event with the function that issued it, in place of any that it had. The profile must
 * be of that frame, and is to be ranked afterwards. False without memory.
 */
bool profile_label_functions(struct profile *profile, const struct frame_summary *summary);

/* Makes the totals and the buckets from the events, and sorts them. False without memory. */
bool profile_rank(struct profile *profile, unsigned criteria);

/* The entries are the events. Their numbers count from 1: first the draws, and then the others. */
size_t profile_entry_count(const struct profile *profile);
struct profile_event *profile_entry(const struct profile *profile, size_t number);

/* The draw itself, or for another event the draw that follows it, or the last. 0 without draws. */
size_t profile_nearest_draw(const struct profile *profile, size_t number);

/* These three need a ranked profile. Ranks count from 0. */
size_t profile_rank_of(const struct profile *profile, size_t number);
const struct profile_bucket *profile_bucket_of(const struct profile *profile, size_t number);
const struct profile_event *profile_first_of(const struct profile *profile,
                                             const struct profile_bucket *bucket);

/* "draw", "clear", "blit", "resolve" or "dispatch". */
const char *profile_kind_name(const struct profile_event *event);

/* What limits it, or TOTAL_COUNT for a draw that is too cheap to tell. */
enum total profile_bound_of(const struct profile_event *event);

void profile_write(const struct profile *profile, struct json *json);
