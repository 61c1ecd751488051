/*
 * Which of this thread's draws the picture experiments change. They skip a full-screen quad that
 * samples an earlier pass, since to recolour it would hide that pass.
 */
#pragma once

#include "gl/driver.h"
#include "profiler/experiments.h"
#include "profiler/legend.h"

/* Also before a replay. */
void picture_begin_frame(void);

void picture_after_clear(unsigned experiment_mask, GLuint framebuffer, bool has_color);
void picture_after_blit(unsigned experiment_mask, GLuint framebuffer);

/* The mask for a draw. `may_be_a_quad` is false for one known to have more than two triangles. */
unsigned picture_choose_for_draw(unsigned experiment_mask, bool may_be_a_quad);
void picture_note_spared(unsigned experiment_mask);
void picture_note_uncolored(enum variant_refusal reason);

/* Of the frame so far. The first reads back the colour targets that may fill the screen. */
struct overdraw picture_measure_overdraw(int window_width, int window_height);
void picture_describe(struct picture_legend *legend);
