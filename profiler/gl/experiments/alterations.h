/* What each experiment sets before a draw, and undoes after it. */
#pragma once

#include "base/variant_refusal.h"
#include "gl/samplers.h"
#include "profiler/experiments.h"
#include "profiler/gl/experiments/blending.h"
#include "profiler/gl/experiments/scissor.h"
#include "profiler/gl/experiments/textures.h"

/* What the undoing needs. Only the parts of the experiments that were made are filled in. */
struct alterations {
    unsigned experiments;
    size_t made; /* a bit for each step */
    bool is_flat;
    enum variant_refusal flat_refusal; /* why not, if a flat colour was asked for */
    bool needs_lines; /* the draw is to be issued as lines, for lack of a polygon mode */
    GLuint app_program;
    struct saved_scissor scissor;
    GLint polygon_modes[2];
    struct saved_blending blending;
    size_t swapped_count;
    struct gl_sampled swapped[MAX_SAMPLED_TEXTURES];
    struct texture_swap swaps[MAX_SAMPLED_TEXTURES];
    size_t filtered_count;
    struct gl_sampled filtered[MAX_SAMPLED_TEXTURES];
    struct filtering filterings[MAX_SAMPLED_TEXTURES];
};

/* Neither raises a GL error. */
void alterations_make(struct alterations *alterations, unsigned experiment_mask);
void alterations_undo(const struct alterations *alterations);
