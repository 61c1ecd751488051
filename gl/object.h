/* The kinds of GL object, and the points where they are bound. */
#pragma once

#include "gl/features.h"

enum gl_object_kind {
    GL_OBJECT_BUFFER,
    GL_OBJECT_TEXTURE,
    GL_OBJECT_RENDERBUFFER,
    GL_OBJECT_SHADER,
    GL_OBJECT_PROGRAM,
    GL_OBJECT_SAMPLER,
    GL_OBJECT_SYNC,
    GL_OBJECT_FRAMEBUFFER,
    GL_OBJECT_VERTEX_ARRAY,
    GL_OBJECT_FEEDBACK,
    GL_OBJECT_PIPELINE,
    GL_OBJECT_QUERY,
    GL_OBJECT_KIND_COUNT,
};

/* Whether objects of this kind belong to a share group. The others belong to one context. */
static inline bool gl_object_is_shared(enum gl_object_kind kind) {
    return kind < GL_OBJECT_FRAMEBUFFER;
}

struct gl_object {
    enum gl_object_kind kind;
    GLuint name;
    GLenum target; /* where to bind it; GL_NONE for kinds with one binding point */
};

struct gl_binding_point {
    enum gl_object_kind kind;
    GLenum target;
    GLenum query;
    enum gl_feature feature;
};

extern const struct gl_binding_point gl_binding_points[];
extern const size_t gl_binding_point_count;

/* The same for every binding of one object. */
uint64_t gl_object_id(struct gl_object object);

/* "texture", "buffer" and so on. */
const char *gl_object_noun(enum gl_object_kind kind);

/* The kind that an identifier of KHR_debug or EXT_debug_label stands for, if vhud knows it. */
bool gl_object_kind_of_label(GLenum identifier, enum gl_object_kind *kind);

/* GL_TEXTURE_CUBE_MAP for a cube's face, and any other target as it is. */
GLenum gl_texture_target(GLenum image_target);

/* What is bound at `target`; false if this context has no such point. Raises no error. */
bool gl_object_bound(enum gl_object_kind kind, GLenum target, struct gl_object *object);
GLuint gl_bound_name(enum gl_object_kind kind, GLenum target);

/* Returns what was bound before, to be bound again afterwards. */
struct gl_object gl_object_bind(struct gl_object object);

/* Whether what is bound could be. An object that another context has deleted could not. */
bool gl_can_bind_again(enum gl_object_kind kind, GLenum target);

/* Neither takes a shader or a fence. */
bool gl_object_exists(struct gl_object object);
void gl_object_delete(struct gl_object object);

/* The app's KHR_debug label, or "". */
void gl_object_label(struct gl_object object, char *label, size_t size);

/* The label, or else something like "texture 7". */
void gl_object_describe(struct gl_object object, char *text, size_t size);

/* The program that supplies `stage`, directly or through a pipeline; 0 for none. */
GLuint gl_program_for_stage(GLenum stage);

enum {
    GL_DRAW_STAGES = 5, /* the first of gl_shader_stages */
    GL_FRAGMENT_STAGE = GL_DRAW_STAGES - 1,
};

/* As gl_program_for_stage, by the stage's number; 0 too for one that the context lacks. */
GLuint gl_program_at(size_t stage);

/* The next draw's programs, each once. Fills in up to GL_DRAW_STAGES, and returns how many. */
size_t gl_draw_programs(GLuint *programs);
