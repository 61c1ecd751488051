/* Which stretches of a stream of events were the HUD's. Events are known by serial or by time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_HIDDEN_RANGES = 256
};

struct hidden_ranges {
    struct {
        uint32_t first;
        uint32_t last;
    } hidden[MAX_HIDDEN_RANGES];
    size_t count;
    bool is_open;
    bool has_any_event;
    uint32_t newest;
};

void hidden_ranges_add(struct hidden_ranges *ranges, uint32_t event, bool is_hidden);

/* Whether the event has been noted, or a later one has. */
bool hidden_ranges_have_reached(const struct hidden_ranges *ranges, uint32_t event);

bool hidden_ranges_contain(const struct hidden_ranges *ranges, uint32_t event);
