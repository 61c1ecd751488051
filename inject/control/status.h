/* The latest figures, where any thread can read them while the app renders or is frozen. */
#pragma once

#include "base/json.h"
#include "frame_debugger/caveats.h"
#include "profiler/sample.h"

#include <limits.h>

struct frame_status {
    uint64_t frame; /* 0 before the first */
    double time_s;
    unsigned surface;
    double fps;
};

/* What commands change. */
struct session_status {
    const char *mode;
    unsigned experiments;
    bool is_frozen;
    size_t draw;              /* the selected one */
    char recording[PATH_MAX]; /* "" for none */
    char trigger[200];
    struct frame_caveats caveats; /* of the frozen frame */

    /* Of `freeze when`; each text is "" for none */
    char condition[200];
    double condition_cost_ms;
    struct error last_miss;
    struct error met; /* by the frozen frame */
};

/* A frame is set once as it is frozen, if it is, and once when it has been presented. */
void status_set_frame(const struct frame_status *frame, const struct sample *sample,
                      bool is_presented);
void status_set_session(const struct session_status *session_status);

/* Each text is copied, and is NULL for none. `progress` runs from 0 to 1. */
void status_set_task(const char *label, double progress);
void status_set_waiting(const char *command);

/* `share` is of the busy time, and may be UNKNOWN. */
void status_set_likely_limit(const char *text, double share);

/* These write fields. A counter that is measured only now and then has its latest value. */
void status_write(struct json *json);
void status_write_position(struct json *json);

/* Also takes "frame" and "fps", and an app's counter without its prefix. UNKNOWN for none. */
double status_read_counter(const char *name);

/* While anyone watches, the latest frames are kept. `next` counts them. */
bool status_begin_watch(uint64_t *next);
void status_end_watch(void);

/* Writes the fields of frame `next` or, if that is gone, a later one, and moves on. */
bool status_write_watched(struct json *json, uint64_t *next);

/* In a forked child. */
void status_reset(void);
