/* The state of the draw that a replay has reached. */
#pragma once

#include "frame_debugger/gl/frame.h"
#include "frame_debugger/gl/inspect/blocks.h"
#include "gl/program_variant.h"
#include "gl/samplers.h"

struct texture_description {
    char name[FRAME_NAME_SIZE];
    const char *type;     /* "2D", "cube" and so on */
    struct gl_level base; /* of no size when unknown */
    int levels;
    GLenum min_filter;
    GLenum mag_filter;
    GLenum wrap[2];
};

struct texture_description describe_texture(const struct gl_sampled *sampled);

/* "2D 64×32", then "RGBA8, 7 levels", then the filters. */
void describe_texture_as_text(const struct texture_description *texture,
                              char lines[3][FRAME_NAME_SIZE]);

/* As the unit's sampler object has it, or else its texture. */
GLint describe_sampling(const struct gl_sampled *sampled, GLenum setting);

void describe_program(GLenum stage, char *text, size_t size);

/* "blend, depth test" and the like. */
void describe_raster_state(char *text, size_t size);

struct program_description {
    struct shader_sources sources; /* as edited */
    bool is_edited;
    gl_uniform_list uniforms; /* fixed function's matrices among them */
    block_list blocks;
};

/* All the stages together. */
void describe_programs(struct program_description *programs);
void describe_programs_finish(struct program_description *programs);

/* Its name, or NULL. The image must be of the framebuffer that is bound. */
const char *describe_format(const struct frame_image *image);

/* Each piece of a STATE_NAMED set. A later draw buffer's is "NAME_1" and so on, if it differs. */
void describe_state(const state_set *state,
                    void (*visit)(void *data, const char *name, const struct state_item *item),
                    void *data);

/* The name of an enum among an item's words; NULL for any other word. */
const char *describe_word(const struct state_item *item, size_t index);
