/* What the C in inject/gl/notes.txt may call. */
#pragma once

#include "gl/app_features.h"
#include "gl/hazards.h"
#include "gl/lists.h"
#include "gl/names.h"
#include "gl/own_objects.h"
#include "gl/restart.h"
#include "gl/track.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/error_check.h"
#include "inject/gl/hooks/first_draws.h"
#include "inject/gl/hooks/repeats.h"
#include "inject/gl/program_binaries.h"
#include "inject/gl/sparing.h"
#include "profiler/gl/audit/audit.h"
#include "profiler/gl/experiments/picture.h"
#include "profiler/gl/usage/usage.h"
#include "profiler/hitch/slow_calls.h"

/* Here, and not in gl/policy.txt, so that a bind takes one indirect jump. */
static ALWAYS_INLINE void note_texture_name(GLuint name) {
    const struct gl_context *context = gl_current;
    if (context && gl_own_may_hold(&context->share_group->own, GL_OBJECT_TEXTURE, name)) {
        gl_own_yield(GL_OBJECT_TEXTURE, 1, &name);
    }
    if (context && context->compiling.list) {
        gl_list_touch(GL_LIST_TOUCHES_TEXTURES);
        pixel_flow_expose(GL_OBJECT_TEXTURE, name);
    }
}

static ALWAYS_INLINE void note_indexed_buffer(GLenum target) {
    if (target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER) {
        gl_note_app_feature(GL_APP_USES_STORAGE);
    }
}

static ALWAYS_INLINE bool note_is_shader_output(GLenum target) {
    return target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER ||
           target == GL_TRANSFORM_FEEDBACK_BUFFER;
}

static ALWAYS_INLINE void note_bound_buffer(GLenum target, GLuint buffer) {
    if (target == GL_PIXEL_PACK_BUFFER || target == GL_QUERY_BUFFER) {
        gl_restart_note_gpu_write(buffer);
    }
}

static inline GLbitfield note_map_access(GLenum access) {
    return (access != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) |
           (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
}

static inline void note_invalidate(GLuint framebuffer, GLsizei count, const GLenum *attachments) {
    usage_invalidate(framebuffer);
    pixel_flow_invalidate(sparing_window(), framebuffer, count, attachments);
}

static inline void note_blit_target(GLuint framebuffer) {
    capture_request_note_pixels();
    usage_after_clear_or_blit(framebuffer);
    if (usage_of_state()) {
        picture_after_blit(capture_experiments(), usage_resolve_framebuffer(framebuffer));
    }
}

static inline void note_delete_images(enum gl_object_kind kind, GLsizei count,
                                      const GLuint *names) {
    usage_delete(kind, count, names);
    for (GLsizei i = 0; names && i < count; i++) {
        if (names[i]) {
            pixel_flow_delete(kind, names[i]);
        }
    }
}

static inline bool note_packs_to_buffer(void) {
    return pixel_flow_is_on() && usage_buffer_at(GL_PIXEL_PACK_BUFFER);
}

#define NOTE_BOX(...) ((struct pixel_flow_box){__VA_ARGS__})
#define NOTE_BLIT(read_framebuffer, draw_framebuffer)                                              \
    pixel_flow_blit(sparing_window(), &(struct pixel_flow_blit){read_framebuffer,                  \
                                                                draw_framebuffer,                  \
                                                                {srcX0, srcY0, srcX1, srcY1},      \
                                                                {dstX0, dstY0, dstX1, dstY1},      \
                                                                mask})
#define NOTE_COPY(target, name, to_x, to_y, to_z, height)                                          \
    pixel_flow_copy_to_texture(sparing_window(), x, y,                                             \
                               NOTE_BOX(target, name, level, to_x, to_y, to_z, width, height, 1))
