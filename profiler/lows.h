/* The times of many recent frames: how they are spread, and how slow the slowest are. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LOWS_FRAMES = 10000,
    LOWS_BINS = 30,
    LOWS_MIN_PAUSE_MS = 100,
    LOWS_NEIGHBOURS = 15, /* on either side; a stutter stands out from most of them */
    LOWS_MIN_VOTES = 3,   /* the sum of their votes that makes a frame a stutter */
};

/*
 * An app that waits for events draws in bursts. The first frame of a burst says nothing of the
 * frame rate, so the rate is that of the other frames.
 */
static inline bool lows_follows_pause(double frame_ms, double busy_ms) {
    return frame_ms - busy_ms > LOWS_MIN_PAUSE_MS;
}

/* The frame's time without such a pause. */
static inline double lows_paced_ms(double frame_ms, double busy_ms) {
    return lows_follows_pause(frame_ms, busy_ms) ? busy_ms : frame_ms;
}

/*
 * A neighbour's vote: 1 if the frame stands out from it, -1 if not, and 0 if it has no time. Work
 * that still fits into the time that the app would have idled delays nothing.
 */
int lows_vote(double frame_ms, double busy_ms, double other_frame_ms, double other_busy_ms);

/*
 * A low is the mean busy time of the slowest frames. Frames that are quicker than the app's pace
 * are still shown at that pace, which is the mean time of those that follow no pause.
 */
static inline double lows_at_pace_ms(double low_ms, double pace_ms) {
    return low_ms < pace_ms ? pace_ms : low_ms;
}

/* A zeroed one is empty. */
struct lows {
    float ms[LOWS_FRAMES];       /* busy */
    float paced_ms[LOWS_FRAMES]; /* 0 after a pause */
    uint64_t added;
};

struct spread {
    size_t frames;
    /* The means of the slowest hundredth and thousandth; UNKNOWN with fewer frames than that. */
    double low_ms;
    double lowest_ms;
    double top_ms; /* where the bins end; the last takes all that are slower */
    unsigned bins[LOWS_BINS];
};

void lows_add(struct lows *lows, double frame_ms, double busy_ms);
struct spread lows_spread(const struct lows *lows);
