/* The app's queries, which would count a draw of vhud's own. For gl/hazards.c. */
#pragma once

#include <stdbool.h>

/* Those that count samples, primitives or shader runs. */
bool gl_counting_query_is_open(void);

bool gl_timing_query_is_open(void);
