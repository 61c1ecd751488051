/* Roughly how many pixels a draw covers, whatever hides them, which tells a fine mesh from others.
 */
#pragma once

#include "profiler/gl/sampling/repeated_draw.h"

/* Both are called with a scratch target bound that has no depth. */

/* Waits for the GPU. UNKNOWN if it fails. */
double mesh_pixels_count(const struct repeated_draw *draw);

/* Desktop GL only. The query's result is the count, unless this is false. */
bool mesh_pixels_query(const struct repeated_draw *draw, GLuint query);
