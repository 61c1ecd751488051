/* Reading and editing a draw's shaders, as frame_ops describes. */
#pragma once

#include "frame_debugger/gl/frame.h"

bool shaders_read(const struct frame *frame, struct draw_shaders *shaders, struct error *error);
bool shaders_edit(const struct frame *frame, size_t draw_number,
                  const struct shader_sources *sources, struct error *error);
