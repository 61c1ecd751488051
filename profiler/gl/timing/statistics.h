/* The driver's pipeline statistics of the running app's frames, read once they are ready. */
#pragma once

#include "gl/driver.h"

enum {
    STATISTIC_COUNT = 5, /* in the order of their counters */
    STATISTICS_RING = 5,
};

/* A zeroed one is idle. */
struct statistics {
    bool is_planned;
    bool is_open;
    bool has_yielded;
    size_t begun;
    size_t read;
    uint64_t serials[STATISTICS_RING];
    GLuint queries[STATISTICS_RING][STATISTIC_COUNT];
};

/* Before the frame's rendering. Does nothing unless the frame `is_planned`. */
void statistics_open(struct statistics *statistics);

/* Gives the frame up, as its context is about to be left. */
void statistics_drop(struct statistics *statistics);

void statistics_end_frame(struct statistics *statistics, bool is_whole, uint64_t serial);

struct frame_statistics {
    uint64_t serial; /* that the frame was ended with */
    double values[STATISTIC_COUNT];
};

/* The next frame that has become ready, if there is one. */
bool statistics_take_ready(struct statistics *statistics, struct frame_statistics *ready);

/* If the app is about to use one of their names or targets, they stop for good. */
void statistics_yield_name(struct statistics *statistics, GLuint name);
void statistics_yield_target(struct statistics *statistics, GLenum target);
