/* The app's program built again from other sources, to be used in its place. */
#pragma once

#include "base/error.h"
#include "base/shader_sources.h"
#include "base/variant_refusal.h"
#include "gl/own_objects.h"
#include "gl/uniforms.h"

_Static_assert((int)GL_DRAW_STAGES == (int)SHADER_STAGE_COUNT, "sources are indexed by stage");

/* Of the programs that the next draw will run. False if they have none. */
bool gl_sources_read(struct shader_sources *sources);

/* Why one of the next draw's stages from `first` to before `end` lacks its source, if one does. */
enum variant_refusal gl_sources_missing(size_t first, size_t end);

/* The next draw's program for that stage; 0 if an earlier stage has it too. */
GLuint gl_program_first_at(size_t stage);

/* Tells the programs of the next draw from any others, until one is linked or deleted. */
uint64_t gl_programs_id(void);

/* A zeroed variant has no program. */
struct gl_program_variant {
    struct gl_held program;
    ARRAY(struct gl_shared_uniform {
        GLuint app_program;
        struct gl_uniform uniform;
        GLint location; /* in the variant */
    })
    uniforms;
    GLint location; /* of the uniform in a fragment shader of vhud's own */
    enum variant_refusal refusal;
};

/* Builds a replacement for the next draw's programs, with their attribute and output locations. */
bool gl_program_variant_build(struct gl_program_variant *variant,
                              const struct shader_sources *sources, struct error *error);

/*
 * Makes it current with the app's uniform values, and gives the program to use again afterwards.
 * False if the app's program cannot be left now, and nothing has changed.
 */
bool gl_program_variant_use(struct gl_program_variant *variant, GLuint *app_program);

/* Deletes the program too, unless `is_context_gone`. */
void gl_program_variant_finish(struct gl_program_variant *variant, bool is_context_gone);

/*
 * As gl_program_variant_use, with a fragment shader that only writes one colour, or grey. Needs no
 * guard, and asks for the hazards first. Hatching fills one diagonal stripe in four, and the alpha
 * says which, from 0. After a refusal nothing has changed.
 */
enum variant_refusal gl_program_variant_use_color(const GLfloat *rgba, bool is_hatched,
                                                  GLuint *app_program);
enum variant_refusal gl_program_variant_use_flat(GLuint *app_program);

/*
 * A cached variant, which lasts until gl_program_variant_tidy deletes it. It has no program yet
 * when `is_new`. NULL without memory.
 */
struct gl_program_variant *gl_program_variant_kept(uint64_t key, bool *is_new);

/* Between frames. Deletes the cached variants if they are unwanted or a program has changed. */
void gl_program_variant_tidy(bool are_wanted);

/* Frees a variant whose context is gone. */
void gl_program_variant_forget(void *variant);
