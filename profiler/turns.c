#include "profiler/turns.h"

#include "base/number.h"

#include <assert.h>

enum {
    FEW_TURNS = 3
};

void turns_add(struct turns *turns, double ms) {
    if (turns->count < MAX_TURNS) {
        turns->ms[turns->count++] = ms;
    }
}

/* Other work on the machine only ever adds time. */
static double lower_quartile_ms(struct turns turns) {
    number_median(turns.ms, turns.count); /* which sorts them */
    return turns.ms[turns.count / 4];
}

/* The machine's speed is much the same within a sweep, and so drops out of a kind's share of it. */
double turns_typical_ms(const struct turns *kinds, size_t kind_count, size_t which) {
    const struct turns *turns = &kinds[which];
    assert(turns->count > 0);
    if (turns->count <= FEW_TURNS) {
        return lower_quartile_ms(*turns);
    }
    struct turns sweeps = {.count = turns->count};
    double shares[MAX_TURNS];
    for (size_t turn = 0; turn < turns->count; turn++) {
        for (size_t kind = 0; kind < kind_count; kind++) {
            sweeps.ms[turn] += kinds[kind].ms[turn];
        }
        shares[turn] = sweeps.ms[turn] > 0 ? turns->ms[turn] / sweeps.ms[turn] : 0;
    }
    return number_median(shares, turns->count) * lower_quartile_ms(sweeps);
}
