/* What each experiment sets before a draw, and undoes after it. */
#pragma once

#include "gl/samplers.h"
#include "profiler/experiments.h"
#include "profiler/picture/blending.h"
#include "profiler/picture/textures.h"

/* What the undoing needs. Only the parts of the experiments that were made are filled in. */
struct alterations {
    unsigned experiments;
    size_t made; /* a bit for each step */
    bool is_flat;
    bool needs_lines; /* the draw is to be issued as lines, for lack of a polygon mode */
    GLuint app_program;
    bool had_scissor_test;
    GLint scissor[4];
    GLint polygon_modes[2];
    struct saved_blending blending;
    size_t swapped_count;
    struct gl_sampled swapped[GL_MOST_SAMPLED];
    struct texture_swap swaps[GL_MOST_SAMPLED];
    size_t filtered_count;
    struct gl_sampled filtered[GL_MOST_SAMPLED];
    struct filtering filterings[GL_MOST_SAMPLED];
};

/* Neither raises a GL error. */
void alterations_make(struct alterations *alterations, unsigned experiment_mask);
void alterations_undo(const struct alterations *alterations);
