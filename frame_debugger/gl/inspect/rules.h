/* The mistakes that each draw is checked for, as a replay reaches it. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "frame_debugger/gl/probe/geometry.h"
#include "gl/samplers.h"

/* What the rules share. It starts zeroed, and is opened on each draw in turn. */
struct rule_context {
    const struct frame_draw *draw;
    const struct frame_attachments *target;
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t sampled_count;
    geometry_part_list parts; /* none where they are unknown */
    geometry_index_list vertices;
    struct id_map uniforms; /* a gl_uniform_list for each program */
    uint64_t share_group;
};

void rule_context_open(struct rule_context *draw, const struct frame *frame,
                       const struct frame_event *event);
void rule_context_finish(struct rule_context *draw);

struct rule {
    const char *name;
    bool (*passes)(struct rule_context *draw, struct error *message);
};

extern const struct rule rules[];
extern const size_t rule_count;
