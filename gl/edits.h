/*
 * Edited shaders. An edit replaces every program that was linked from the same original sources,
 * in any context, so it outlives a relink. The app's own programs are never changed.
 */
#pragma once

#include "gl/guard.h"
#include "gl/program_variant.h"

extern atomic_bool gl_edits_are_on;

static inline bool gl_edits_exist(void) {
    return atomic_load_explicit(&gl_edits_are_on, memory_order_relaxed);
}

size_t gl_edits_count(void);

/* Edits the programs of the next draw, if the new sources build. */
bool gl_edits_set(const struct shader_sources *sources, struct error *error);

/* A copy of the edit of the sources that have this hash. False if there is none. */
bool gl_edits_get(uint64_t hash, struct shader_sources *sources);
void gl_edits_reset(void);

struct gl_edit_use {
    bool is_used;
    GLuint app_program;
};

/* Around a draw. Neither raises a GL error. */
struct gl_edit_use gl_edit_begin(void);
void gl_edit_end(struct gl_edit_use use);

/* Deletes what this context has built for edits that are gone. */
void gl_edits_tidy(void);

/* Deletes all that this context has built. */
void gl_edits_release(void);

/* Frees what a context that is gone had built. */
void gl_edits_forget(void *built);
