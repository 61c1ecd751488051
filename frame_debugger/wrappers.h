/* Seeing through the functions, such as Mesh::draw, by which an engine issues all kinds of draws.
 */
#pragma once

#include "frame_debugger/origins.h"

/* Sets the caller of each of a frame's origins, by the names that have arrived. */
void wrappers_find_callers(struct origin *const *origins, size_t count);

/* Equal for the sites of one function. A site without a name is a function of its own. */
uint64_t wrappers_hash_function(const struct call_site *site);
