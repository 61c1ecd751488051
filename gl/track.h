/*
 * What GLES cannot be asked later, noted as the app makes the calls: the layout of textures, the
 * sources that programs were linked from, and on GLES 2 the contents of buffers.
 */
#pragma once

#include "base/array.h"
#include "base/digest.h"
#include "base/variant_refusal.h"
#include "gl/level.h"
#include "gl/object.h"
#include "gl/program_sources.h"

struct gl_texture_layout {
    GLenum target;
    bool is_immutable;
    bool is_imported; /* from an EGLImage */
    ARRAY(struct gl_level) levels;
};

/* Room for one more level. Without memory it is NULL, and the share group has lost track. */
struct gl_level *gl_layout_push(struct gl_texture_layout *layout);

/* Whether a layout may lack levels that its texture has. */
bool gl_layouts_are_in_doubt(void);

/* A copy, to be freed with ARRAY_FINISH(&layout->levels). False for a texture with no image. */
bool gl_texture_layout(struct gl_object texture, struct gl_texture_layout *layout);

/* GL_NONE for a texture that was never given an image. */
GLenum gl_texture_target_of(GLuint name);

/* The level, or NULL. `image_target` only matters for cubes. */
const struct gl_level *gl_layout_level(const struct gl_texture_layout *layout, GLenum image_target,
                                       GLint level);

extern const GLenum gl_shader_stages[GL_STAGE_COUNT];

/* A copy to be freed, or NULL if the program has no such stage or came without source. */
char *gl_program_source(GLuint program, GLenum stage);

/* Why the program may have that stage though gl_program_source has none, if it may. */
enum variant_refusal gl_program_missing_source(GLuint program, GLenum stage);

/* Whether it came from sources that certainly write to no storage buffer or image. */
bool gl_program_only_reads(GLuint program);

/* Unlike its name, this differs for each link in the share group. 0 if it is unknown. */
unsigned gl_program_link_number(GLuint program);

/* As gl_program_sources_pack. False if they are unknown. */
bool gl_program_pack_sources(GLuint program, struct text *bytes);

/* Leaves `sources` as they are for an unknown binary. */
typedef bool gl_source_finder(struct digest binary, struct gl_program_sources *sources);

/* The app has loaded a binary. `find` is called when the program's sources are first needed. */
void gl_track_binary(GLuint program, struct digest binary, gl_source_finder *find);

/* Called from inject/gl/notes.txt: before glShaderSource, and after glDeleteShader. */
void gl_track_new_source(GLuint shader);
void gl_track_shader_delete(GLuint shader);

/* For contexts that cannot read buffers back. False if the range is not known. */
bool gl_buffer_shadow_read(GLuint buffer, size_t offset, size_t size, void *data);

/* Called from gl/policy.txt. None raises a GL error. */
void gl_track_image(GLenum target, GLint level, GLenum internal_format, GLsizei width,
                    GLsizei height, GLsizei depth, GLenum format, GLenum type);
void gl_track_compressed(GLenum target, GLint level, GLenum internal_format, GLsizei width,
                         GLsizei height, GLsizei depth, GLsizei bytes);
void gl_track_storage(GLenum target, GLsizei levels, GLsizei samples, GLenum internal_format,
                      GLsizei width, GLsizei height, GLsizei depth);
void gl_track_mipmaps(GLenum target);
void gl_track_import(GLenum target);
void gl_track_named_import(GLuint name);
void gl_track_buffer_data(GLenum target, GLsizeiptr size, const void *data);
void gl_track_buffer_write(GLenum target, GLintptr offset, GLsizeiptr size, const void *data);
/* A negative `size` means the whole buffer. */
void gl_track_map(GLenum target, GLintptr offset, GLsizeiptr size, const void *mapping);
void gl_track_map_access(GLbitfield access);
void gl_track_subroutines(void);
void gl_track_unmap(GLenum target);
void gl_track_link(GLuint program);
void gl_track_single_stage(GLuint program, GLenum stage, GLsizei count, const GLchar *const *parts);
void gl_track_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names);
void gl_track_capability(GLenum capability, bool enabled);
