/* The mistakes that a draw is checked for. Call from a replay's visitor. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "frame_debugger/gl/probe/geometry.h"
#include "gl/samplers.h"

/* What the rules share. It starts zeroed, and is opened on each draw in turn. */
struct rule_case {
    const struct frame_draw *draw;
    const struct frame_attachments *target;
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t sampled_count;
    geometry_part_list parts; /* none where they are unknown */
    geometry_index_list vertices;
    struct id_map uniforms; /* a gl_uniform_list for each program */
    uint64_t share_group;
};

void rule_case_open(struct rule_case *draw, const struct frame *frame,
                    const struct frame_event *event);
void rule_case_finish(struct rule_case *draw);

struct rule {
    const char *name;
    bool (*passes)(struct rule_case *draw, struct error *words);
};

extern const struct rule rules[];
extern const size_t rule_count;
