/* What gl/policy.txt calls while a frame is recorded. Each does nothing once it is abandoned. */
#pragma once

#include "frame_debugger/summary.h"
#include "gl/object.h"

/* Generated. NULL for a command that recording ignores. */
gl_function record_function(enum gl_id id);

/* Calls, and the memory that they point to */
void record_command(void (*replay)(const void *data), const void *data, size_t size);
void record_outcome(void);
const char *record_text(const char *text, GLsizei length);
const void *record_copy(const void *data, int64_t size);
const void *record_parameter(GLenum name, const void *values, size_t value_size);
const void *record_control_points(const void *points, size_t value_size, GLenum map, int64_t last);
const void *record_bitmap(const void *bits, GLsizei width, GLsizei height);
const void *record_texel(const void *texel, GLenum format, GLenum type);
const void *record_upload(const void *data, int64_t size);
/* `depth` is 0 for an image of fewer than three dimensions. */
const void *record_compressed(const void *data, GLsizei width, GLsizei height, GLsizei depth,
                              GLsizei image_size);
const void *record_pixels(const void *pixels, GLsizei width, GLsizei height, GLsizei depth,
                          GLenum format, GLenum type);
GLuint record_buffer_at(GLenum target);
void record_map(GLuint buffer, GLbitfield access);
void record_before_unmap(GLuint buffer);
void record_before_query_result(GLuint buffer, GLintptr offset, size_t size);

/* After either of those two: what the call left in the buffer is replayed as an upload. */
void record_buffer_result(void);

/* The next call reads from a buffer, which may be mapped persistently. A negative size is all. */
void record_read(GLuint buffer, int64_t offset, int64_t size);
void record_read_bound(GLenum target, int64_t offset, int64_t size);

/* An object's state is about to change. */
void record_change(enum gl_object_kind kind, GLuint name);
void record_change_bound(enum gl_object_kind kind, GLenum target);
void record_change_current_program(void);
void record_link(GLuint program);

/* An object's contents are about to change, or may from now on. */
void record_write(enum gl_object_kind kind, GLuint name);
void record_undefine(enum gl_object_kind kind, GLuint name);
void record_write_bound(enum gl_object_kind kind, GLenum target);
void record_write_image(GLenum target, GLuint name);
void record_write_pack_buffer(void);
bool record_has_pack_buffer(void);
void record_define_texture(GLenum target);
void record_undefine_texture(GLenum target, const void *pixels);
void record_undefine_renderbuffer(void);
void record_import_texture(GLenum target);
void record_buffer_storage(GLuint buffer);

/* Bindings that shaders can write through. Each but the first follows the driver's call. */
void record_before_indexed_bind(GLenum target);
void record_bind_indexed_buffers(GLenum target, GLsizei count, const GLuint *buffers);
void record_bind_images(GLuint first_unit, GLsizei count);
void record_texture_buffer(GLuint texture, GLuint buffer);

/* Transform feedback. All but the first follow the driver's call. */
void record_before_feedback(void);
void record_begin_feedback(void);
void record_pause_feedback(void);
void record_resume_feedback(void);
void record_end_feedback(void);

/* Names and deletes */
void record_bind(enum gl_object_kind kind, GLuint name);
void record_bind_buffer(GLenum target, GLuint buffer);
void record_use_vertex_array(void);
bool record_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names);
bool record_is_deleted(enum gl_object_kind kind, GLuint name);
bool record_is_deleted_program(GLuint program);

/* Rendering */
void record_clear(GLbitfield buffers);
void record_clear_buffer(GLenum buffer);
void record_blit(void);
void record_action_on(GLuint framebuffer, GLenum cleared_buffer); /* GL_NONE for a blit */
void record_dispatch(void);
void record_conditional_render(void);
void record_invalidate_named(GLuint framebuffer, GLsizei count, const GLenum *attachments);
void record_invalidate(GLenum target, GLsizei count, const GLenum *attachments);
void record_push_group(const char *name, GLsizei length);
void record_pop_group(void);

/* Legacy GL */
void record_array_element(GLint index);
void record_call_list(GLuint list);
void record_call_lists(GLsizei count, GLenum type, const void *lists);
void record_new_list(GLuint list, GLenum mode);
void record_delete_lists(GLuint first, GLsizei count);
void record_enable(GLenum capability);
void record_pop_attributes(GLenum depth_query);

/* Gives the frame up over the command that is being called. */
void record_refuse(void);
