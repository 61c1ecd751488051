/* The `inspect` file: a frozen frame, and one draw's whole state. */
#pragma once

#include "frame_debugger/frame_ops.h"

/* `view` is that draw's. Draw 0 is for a frame without any. */
bool inspect_file_save(struct captured_frame *frame, size_t draw_number,
                       const struct draw_view *view, const struct warnings *warnings,
                       const char *path, struct error *error);

/* The fields that are the same for every API, but lie among those that `write_draw` writes. */
void inspect_file_write_triangles(struct json *json, const struct frame_event *event);
void inspect_file_write_stack(struct json *json, const struct origin *origin);
void inspect_file_write_changes(struct json *json, const struct draw_view *view);
