/* What profiling a frame found, in plain data that outlives the frame. */
#pragma once

#include "base/choice.h"
#include "frame_debugger/summary.h"

enum unit {
    UNIT_VERTEX,
    UNIT_FRAGMENT,
    UNIT_TEXTURE,
    UNIT_RASTER,
    UNIT_COUNT,
    UNIT_NONE = UNIT_COUNT, /* too cheap to tell */
};

extern const char *const unit_names[UNIT_COUNT + 1];

enum timer_kind {
    TIMER_AUTO,
    TIMER_QUERY,
    TIMER_FINISH,
};

extern const struct choices timer_choices;

struct timer_calibration {
    enum timer_kind kind;
    /* The same test draws by each timer; `query_ms` is UNKNOWN without timer queries. */
    double query_ms;
    double finish_ms;
    double floor_ms; /* what a draw that does nothing measures */
};

struct profile_draw {
    char group[FRAME_NAME_SIZE];
    int64_t triangles;
    double ms;
    double noise_ms;
    double units[UNIT_COUNT]; /* estimates, and UNKNOWN where there is none */
    enum unit bound;
    size_t bucket; /* its id */
};

struct profile_bucket {
    size_t id;                   /* from 1, in order of first use */
    char group[FRAME_NAME_SIZE]; /* of all its draws, or "" */
    char program[FRAME_NAME_SIZE];
    char target[FRAME_NAME_SIZE];
    char raster[FRAME_NAME_SIZE];
    char textures[2 * FRAME_NAME_SIZE];
    double ms;
    double units[UNIT_COUNT];
    size_t first_rank;
    size_t draw_count;
};

struct profile {
    uint64_t frame;
    struct timer_calibration timer;
    size_t rounds;
    double frame_ms; /* a whole replay, measured apart from the draws */
    double draws_ms;
    double others_ms; /* clears, blits and dispatches */
    size_t draw_count;
    struct profile_draw *draws;           /* by draw number, less one */
    size_t *ranking;                      /* draw numbers: by bucket, then costliest first */
    ARRAY(struct profile_bucket) buckets; /* by id until profile_rank, then costliest first */
};

struct profile *profile_create(uint64_t frame, size_t draw_count);
void profile_destroy(struct profile *profile);

/* One draw's median time under each rung of the ladder. */
struct rung_times {
    double full;
    double tiny_textures;
    double flat;
    double flat_scissored;
    double scissored;
};

/* Sets the draw's units and bound. Its noise must be set. */
void profile_estimate_units(struct profile_draw *draw, struct rung_times times, double floor_ms);

/* Sums the draws into their buckets, and sorts both. */
void profile_rank(struct profile *profile);

size_t profile_rank_of(const struct profile *profile, size_t draw_number);

bool profile_save(const struct profile *profile, const char *path, struct error *error);
