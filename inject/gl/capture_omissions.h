/*
 * The contexts of other threads that a capture goes without, and what the frame lacks for that.
 * Those that change the list need the turn (see capture_turn.h).
 */
#pragma once

#include "frame_debugger/caveats.h"
#include "gl/driver.h"

/* `reason` follows "because". False if there is no room. */
bool capture_omissions_add(unsigned context, const char *reason);
void capture_omissions_clear(void);

/* Whether the context is left out. If it is, the frame lacks this call. */
bool capture_omissions_take_call(unsigned context, enum gl_id id);

/* Adds to what the frame's caveats say already. */
void capture_omissions_describe(uint64_t missing_draws, struct frame_caveats *caveats);
