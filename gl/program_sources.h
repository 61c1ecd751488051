/* What one of the app's programs was linked from. Its locations and bindings can be asked of GL. */
#pragma once

#include "base/text.h"

enum {
    GL_STAGE_COUNT = 6 /* in the order of gl_shader_stages */
};

/* A zeroed one has no stage. */
struct gl_program_sources {
    char *of_stage[GL_STAGE_COUNT]; /* owned */
    unsigned binary_stages;         /* a bit for each that came from glShaderBinary */
    bool only_reads;                /* it certainly writes to no storage buffer or image */
};

void gl_program_sources_pack(const struct gl_program_sources *sources, struct text *bytes);

/* False, with nothing to free, for bytes that this version of vhud did not pack. */
bool gl_program_sources_unpack(struct gl_program_sources *sources, const struct text *bytes);

void gl_program_sources_finish(struct gl_program_sources *sources);
