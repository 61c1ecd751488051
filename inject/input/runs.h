/* Which stretches of a stream of events were the HUD's. Events are known by serial or by time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RUNS_KEPT = 256
};

struct runs {
    struct {
        uint32_t first;
        uint32_t last;
    } hidden[RUNS_KEPT];
    size_t count;
    bool is_open;
    bool has_any_event;
    uint32_t newest;
};

void runs_note(struct runs *runs, uint32_t event, bool is_hidden);

/* Whether the event has been noted, or a later one has. */
bool runs_have_reached(const struct runs *runs, uint32_t event);

bool runs_hide(const struct runs *runs, uint32_t event);
