/* What rules.txt calls while a frame is captured. Each does nothing once it is abandoned. */
#pragma once

#include "frame_debugger/summary.h"
#include "gl/object.h"

/* Generated. NULL for a command that capture ignores. */
gl_function capture_function(enum gl_id id);

/* Calls, and the memory that they point to */
void capture_command(void (*replay)(const void *data), const void *data, size_t size);
void capture_outcome(void);
const char *capture_text(const char *text, GLsizei length);
const void *capture_copy(const void *data, int64_t size);
const void *capture_parameter(GLenum name, const void *values, size_t value_size);
const void *capture_control_points(const void *points, size_t value_size, GLenum map, int64_t last);
const void *capture_bitmap(const void *bits, GLsizei width, GLsizei height);
const void *capture_texel(const void *texel, GLenum format, GLenum type);
const void *capture_upload(const void *data, int64_t size);
/* `depth` is 0 for an image of fewer than three dimensions. */
const void *capture_compressed(const void *data, GLsizei width, GLsizei height, GLsizei depth,
                               GLsizei image_size);
const void *capture_pixels(const void *pixels, GLsizei width, GLsizei height, GLsizei depth,
                           GLenum format, GLenum type);
GLuint capture_buffer_at(GLenum target);
void capture_map(GLuint buffer, GLbitfield access);
void capture_before_unmap(GLuint buffer);
void capture_before_query_result(GLuint buffer, GLintptr offset, size_t size);

/* After either of those two: what the call left in the buffer is replayed as an upload. */
void capture_buffer_result(void);

/* The next call reads from a buffer, which may be mapped persistently. A negative size is all. */
void capture_read(GLuint buffer, int64_t offset, int64_t size);
void capture_read_bound(GLenum target, int64_t offset, int64_t size);

/* An object's state is about to change. */
void capture_change(enum gl_object_kind kind, GLuint name);
void capture_change_bound(enum gl_object_kind kind, GLenum target);
void capture_change_current_program(void);
void capture_link(GLuint program);

/* An object's contents are about to change, or may from now on. */
void capture_write(enum gl_object_kind kind, GLuint name);
void capture_undefine(enum gl_object_kind kind, GLuint name);
void capture_write_bound(enum gl_object_kind kind, GLenum target);
void capture_write_image(GLenum target, GLuint name);
void capture_write_pack_buffer(void);
bool capture_has_pack_buffer(void);
void capture_define_texture(GLenum target);
void capture_undefine_texture(GLenum target, const void *pixels);
void capture_undefine_renderbuffer(void);
void capture_import(enum gl_object_kind kind, GLuint name);
void capture_buffer_storage(GLuint buffer);

/* Bindings that shaders can write through. Each but the first follows the driver's call. */
void capture_before_indexed_bind(GLenum target);
void capture_bind_indexed_buffers(GLenum target, GLsizei count, const GLuint *buffers);
void capture_bind_images(GLuint first_unit, GLsizei count);
void capture_texture_buffer(GLuint texture, GLuint buffer);

/* Transform feedback. All but the first follow the driver's call. */
void capture_before_feedback(void);
void capture_begin_feedback(void);
void capture_pause_feedback(void);
void capture_resume_feedback(void);
void capture_end_feedback(void);

/* Names and deletes */
void capture_bind(enum gl_object_kind kind, GLuint name);
void capture_bind_buffer(GLenum target, GLuint buffer);
void capture_use_vertex_array(void);
void capture_use_container(enum gl_object_kind kind, GLuint name); /* after the driver's call */
bool capture_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names);
bool capture_is_deleted(enum gl_object_kind kind, GLuint name);
bool capture_is_deleted_program(GLuint program);

/* Rendering */
void capture_clear(GLbitfield buffers);
void capture_clear_buffer(GLenum buffer);
void capture_blit(void);
void capture_action_on(GLuint framebuffer, GLenum cleared_buffer); /* GL_NONE for a blit */
void capture_dispatch(void);
void capture_conditional_render(void);
void capture_invalidate_named(GLuint framebuffer, GLsizei count, const GLenum *attachments);
void capture_invalidate(GLenum target, GLsizei count, const GLenum *attachments);
void capture_push_group(const char *name, GLsizei length);
void capture_pop_group(void);

/* Legacy GL */
void capture_array_element(GLint index);
void capture_call_list(GLuint list);
void capture_call_lists(GLsizei count, GLenum type, const void *lists);
void capture_new_list(GLuint list, GLenum mode);
void capture_delete_lists(GLuint first, GLsizei count);
void capture_enable(GLenum capability);
void capture_pop_attributes(GLenum depth_query);

/* Gives the frame up over the command that is being called. */
void capture_refuse(void);
