/* How much each of the app's programs draws. It is added up by context, with no lock. */
#pragma once

#include "profiler/recording/program_totals.h"

enum {
    MAX_PROGRAM_USES = 256 /* in a context's period */
};

/* A zeroed one is empty. */
struct program_uses {
    unsigned period;
    struct program_use *current; /* NULL until a program has been bound */
    uint64_t draws_at_bind;      /* of the thread's tally */
    uint64_t triangles_at_bind;
    uint64_t unsized_at_bind;
    struct program_use {
        uint64_t key; /* 0 for a free slot */
        struct program_counts counts;
    } slots[MAX_PROGRAM_USES + 1]; /* the last is for all that find no room */
};

/* These are for the current context. Its counts reach the totals at its next bind or present. */
void programs_note_bind(uint32_t name, bool is_pipeline);
void programs_enter_context(void);
void programs_leave_context(void);

/* Tells the bound shaders from any others, without asking the driver. 0 if they are unknown. */
uint32_t programs_bound_id(void);
