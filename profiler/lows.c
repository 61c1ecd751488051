#include "profiler/lows.h"

#include "base/number.h"

enum {
    MAX_SLOWEST = LOWS_FRAMES / 100
};

int lows_vote(double frame_ms, double busy_ms, double other_frame_ms, double other_busy_ms) {
    const double min_excess_ms = 2;
    double delay_ms =
        lows_paced_ms(frame_ms, busy_ms) - lows_paced_ms(other_frame_ms, other_busy_ms);
    bool stands_out = busy_ms > 2 * other_busy_ms && busy_ms - other_busy_ms >= min_excess_ms &&
                      delay_ms >= min_excess_ms;
    return stands_out ? 1 : number_known(other_busy_ms) ? -1 : 0;
}

void lows_add(struct lows *lows, double frame_ms, double busy_ms) {
    size_t index = lows->added++ % LOWS_FRAMES;
    lows->ms[index] = (float)busy_ms;
    lows->paced_ms[index] = lows_follows_pause(frame_ms, busy_ms) ? 0 : (float)frame_ms;
}

static double find_pace_ms(const struct lows *lows, size_t frames) {
    double sum_ms = 0;
    size_t count = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        sum_ms += lows->paced_ms[frame];
        count += lows->paced_ms[frame] > 0;
    }
    return count ? sum_ms / (double)count : UNKNOWN;
}

/* Slowest first. */
static void find_slowest(const float *ms, size_t frames, float *slowest, size_t count) {
    for (size_t frame = 0; frame < frames; frame++) {
        size_t rank = count - 1;
        if (ms[frame] <= slowest[rank]) {
            continue;
        }
        for (; rank > 0 && slowest[rank - 1] < ms[frame]; rank--) {
            slowest[rank] = slowest[rank - 1];
        }
        slowest[rank] = ms[frame];
    }
}

static double mean_of(const float *ms, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += ms[i];
    }
    return count ? sum / (double)count : UNKNOWN;
}

struct spread lows_spread(const struct lows *lows) {
    struct spread spread = {(size_t)MIN_OF(lows->added, (uint64_t)LOWS_FRAMES)};
    float slowest[MAX_SLOWEST] = {0};
    size_t count = MAX_OF(spread.frames / 100, 1U);
    find_slowest(lows->ms, spread.frames, slowest, count);
    double pace_ms = find_pace_ms(lows, spread.frames);
    spread.low_ms = lows_at_pace_ms(mean_of(slowest, spread.frames / 100), pace_ms);
    spread.lowest_ms = lows_at_pace_ms(mean_of(slowest, spread.frames / 1000), pace_ms);
    /* At most 4 times the mean, or one long hitch would squeeze all other frames into one bin. */
    double range_ms = MIN_OF(slowest[count - 1] * 1.2, 4 * mean_of(lows->ms, spread.frames));
    spread.top_ms = number_round_up_readable(range_ms > 0.01 ? range_ms : 0.01);
    for (size_t frame = 0; frame < spread.frames; frame++) {
        spread.bins[(size_t)MIN_OF(lows->ms[frame] / spread.top_ms * LOWS_BINS, LOWS_BINS - 1)]++;
    }
    return spread;
}
