/* The inspectors' rows for the draw that a replay has reached. */
#pragma once

#include "frame_debugger/draw_view.h"
#include "frame_debugger/gl/frame.h"

/* Fills the empty inspectors up to INSPECTOR_CALLS. `is_brief` leaves out what is never compared.
 */
void inspectors_describe(struct inspector_rows *inspectors, const struct frame *frame,
                         const struct frame_event *event, bool is_brief);

/* For inspectors.c. */
void inspectors_describe_assembly(struct inspector_rows *table, const struct frame *frame,
                                  const struct frame_event *event, bool is_brief);
void inspectors_describe_shaders(struct inspector_rows *vertex, struct inspector_rows *fragment,
                                 bool is_brief);
void inspectors_format_numbers(char *text, size_t size, const double *numbers, size_t count);
