/* The source text of a draw's shaders. */
#pragma once

#include "base/choice.h"

/* Vertex, tessellation control, tessellation evaluation, geometry and fragment, in that order. */
enum {
    SHADER_STAGE_COUNT = 5
};

extern const struct choices shader_stage_choices;

/* Owned, and NULL for a stage that is absent or came without source. */
struct shader_sources {
    char *of_stage[SHADER_STAGE_COUNT];
};

bool shader_sources_copy(struct shader_sources *copy, const struct shader_sources *sources);

/* Replaces the stages that "STAGE BASE64 STAGE BASE64 ..." names. */
bool shader_sources_decode(struct shader_sources *sources, const char *words, struct error *error);
uint64_t shader_sources_hash(const struct shader_sources *sources);
void shader_sources_finish(struct shader_sources *sources);

/* A source's #version directive. Without one, all is zero. */
struct glsl_version {
    long number;
    const char *word; /* "version", inside the source */
    size_t length;    /* from there to the end of the directive */
};

struct glsl_version shader_source_version(const char *source);
