/* A condition on a frame's counters, such as "frame_ms > 50 and draws > 0". */
#pragma once

#include "base/comparison.h"
#include "profiler/app_counters.h"
#include "profiler/counters.h"

enum {
    TRIGGER_MAX_TERMS = 8
};

/* A zeroed one never fires. */
struct trigger {
    char text[200];
    size_t count;
    struct trigger_term {
        struct comparison comparison;
        int counter; /* negative for one of the app's */
        bool follows_or;
    } terms[TRIGGER_MAX_TERMS];
};

/* "and" binds more tightly than "or". "off" gives one that never fires. */
bool trigger_parse(struct trigger *trigger, const char *text, struct error *error);
bool trigger_fires(const struct trigger *trigger, const struct sample *sample,
                   const struct app_counters *app);
