/* The state of the draw that a replay has reached. Call from a replay's visitor. */
#pragma once

#include "frame_debugger/frame.h"
#include "gl/samplers.h"

struct texture_description {
    char name[FRAME_NAME_SIZE];
    struct gl_level base; /* of no size when unknown */
    int levels;
    GLenum min_filter;
    GLenum mag_filter;
};

struct texture_description describe_texture(const struct gl_sampled *sampled);

void describe_program(char *text, size_t size);

/* "blend, depth test" and the like. */
void describe_raster_state(char *text, size_t size);

void describe_draw(const struct frame *frame, const struct frame_event *event,
                   struct draw_details *details);
