/* A condition on a frame's counters, such as "frame_ms > 50 and draws > 0". */
#pragma once

#include "base/comparison.h"
#include "profiler/sample.h"

enum {
    TRIGGER_MAX_TERMS = 8
};

/* A zeroed one never fires. */
struct trigger {
    char text[200];
    size_t count;
    struct trigger_term {
        struct comparison comparison;
        enum counter_id counter; /* COUNTER_NONE for one that the app is yet to set */
        bool follows_or;
    } terms[TRIGGER_MAX_TERMS];
};

/* "and" binds more tightly than "or". "off" gives one that never fires. */
bool trigger_parse(struct trigger *trigger, const char *text, struct error *error);
bool trigger_fires(const struct trigger *trigger, const struct sample *sample);

/* The values that it is met by, as in "frame_ms = 82.41 and draws = 1200". */
struct error trigger_describe(const struct trigger *trigger, const struct sample *sample);

/* A bit for each term that the sample has a value for. */
unsigned trigger_known_terms(const struct trigger *trigger, const struct sample *sample);

/* Fails for a counter that a captured frame does not have before its present. */
bool trigger_check_for_capture(const struct trigger *trigger, struct error *error);
