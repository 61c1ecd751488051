/* The inspectors' rows for the draw that a replay has reached. Call from a replay's visitor. */
#pragma once

#include "frame_debugger/frame.h"
#include "frame_debugger/shown.h"

/* Fills the empty sheets up to INSPECTOR_CALLS. `is_brief` leaves out what is never compared. */
void sheets_describe(struct sheet *sheets, const struct frame *frame,
                     const struct frame_event *event, bool is_brief);

/* For sheets.c. */
void sheets_describe_assembly(struct sheet *sheet, const struct frame *frame,
                              const struct frame_event *event, bool is_brief);
void sheets_describe_shaders(struct sheet *vertex, struct sheet *fragment, bool is_brief);
void sheets_format_numbers(char *text, size_t size, const double *numbers, size_t count);
