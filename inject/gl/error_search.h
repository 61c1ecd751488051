/*
 * After a frame that had errors, every call is checked for a short while, to name the calls and to
 * count them. It is held to half a percent of the run time.
 */
#pragma once

#include "base/own_time.h"

/* As each frame begins. */
void error_search_plan(bool may_search);
void error_search_end_frame(bool has_errors);

/* The rest are for any thread. */
bool error_search_is_on(void);

/* Around the check of one call. The search ends for this frame once it has cost too much. */
struct error_search_check {
    struct own_span span;
    int64_t own_ns;
};

struct error_search_check error_search_begin_check(void);
void error_search_end_check(struct error_search_check check);
