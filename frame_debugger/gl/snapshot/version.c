#include "frame_debugger/gl/snapshot/version.h"

#include "gl/context.h"
#include "gl/copy/buffer.h"
#include "gl/copy/image_copy.h"
#include "gl/formats.h"

#include <stdlib.h>
#include <string.h>

struct version_binding version_bind(struct gl_object object) {
    struct version_binding binding = {.owner = object.name};
    switch (object.kind) {
    case GL_OBJECT_FRAMEBUFFER:
        object.target = GL_READ_FRAMEBUFFER;
        binding.previous[binding.count++] = gl_object_bind(object);
        object.target = GL_DRAW_FRAMEBUFFER;
        binding.previous[binding.count++] = gl_object_bind(object);
        break;
    case GL_OBJECT_TEXTURE:
    case GL_OBJECT_VERTEX_ARRAY:
    case GL_OBJECT_FEEDBACK:
        binding.owner = object.target;
        binding.previous[binding.count++] = gl_object_bind(object);
        break;
    default:
        break;
    }
    return binding;
}

void version_unbind(const struct version_binding *binding) {
    for (size_t i = 0; i < binding->count; i++) {
        gl_object_bind(binding->previous[i]);
    }
}

bool version_save_state(struct version *version, struct gl_object object, struct error *error) {
    version->has_state = true;
    struct version_binding binding = version_bind(object);
    bool saved =
        state_capture(&state_of_objects[object.kind], STATE_ALL, binding.owner, &version->state);
    version_unbind(&binding);
    if (saved && object.kind == GL_OBJECT_PROGRAM) {
        saved = gl_uniforms_read(object.name, GL_UNIFORMS_ALL, &version->uniforms);
    }
    return saved || FAIL(error, "out of memory");
}

static void read_layout(struct gl_object object, struct gl_texture_layout *layout) {
    if (object.kind == GL_OBJECT_TEXTURE) {
        gl_texture_layout(object, layout);
        return;
    }
    *layout = (struct gl_texture_layout){.target = GL_RENDERBUFFER};
    struct gl_level level;
    if (attachment_level(&(struct attachment){object}, &level)) {
        struct gl_level *only = gl_layout_push(layout);
        if (only) {
            *only = level;
        }
    }
}

static struct attachment image_of(struct gl_object object, const struct gl_level *level) {
    GLenum face = object.target == GL_TEXTURE_CUBE_MAP ? level->target : GL_NONE;
    return (struct attachment){object, face, level->level};
}

/* Shader stores reach a copy only past a barrier. */
static void wait_for_image_stores(void) {
    if (gl_has(GL_FEATURE_ES31)) {
        gl_MemoryBarrier(GL_ALL_BARRIER_BITS);
    }
}

static bool save_images(struct version *version, struct gl_object object, struct error *error) {
    struct gl_texture_layout layout;
    read_layout(object, &layout);
    if (gl_layouts_are_in_doubt()) {
        ARRAY_FINISH(&layout.levels);
        return FAIL(error, "vhud ran out of memory, and lost track of a texture");
    }
    if (layout.is_imported) {
        return FAIL(error, "it writes to texture %u, which is an EGLImage", object.name);
    }
    struct transfer transfer;
    transfer_begin(&transfer);
    wait_for_image_stores();
    ARRAY_FOR_EACH (level, &layout.levels) {
        struct saved_level *saved = ARRAY_PUSH(&version->levels);
        if (!saved) {
            break;
        }
        saved->level = *level;
        struct attachment image = image_of(object, level);
        saved->copy = image_clone(&transfer, &image, level);
        bool is_color = gl_format_aspects(level->internal_format) == GL_COLOR_BUFFER_BIT;
        version->lacks_a_color_copy |= is_color && !saved->copy.object.name;
        version->lacks_a_depth_copy |= !is_color && !saved->copy.object.name;
    }
    transfer_end(&transfer);
    bool complete = version->levels.count == layout.levels.count;
    ARRAY_FINISH(&layout.levels);
    return complete || FAIL(error, "out of memory");
}

static bool save_buffer(struct version *version, GLuint buffer, struct error *error) {
    struct buffer_status status = buffer_status(buffer);
    if (status.is_mapped) {
        return FAIL(error, "it may write to buffer %u, which was mapped before", buffer);
    }
    version->size = status.size;
    version->usage = status.usage;
    version->bytes = malloc(status.size + 1);
    if (!version->bytes) {
        return FAIL(error, "out of memory");
    }
    return buffer_read(buffer, 0, status.size, version->bytes) ||
           FAIL(error, "the driver would not read buffer %u back", buffer);
}

bool version_save_contents(struct version *version, struct gl_object object, struct error *error) {
    version->has_contents = true;
    if (object.kind == GL_OBJECT_BUFFER) {
        return save_buffer(version, object.name, error);
    }
    return save_images(version, object, error);
}

size_t version_contents_bytes(struct gl_object object) {
    if (object.kind == GL_OBJECT_BUFFER) {
        return buffer_status(object.name).size;
    }
    struct gl_texture_layout layout;
    read_layout(object, &layout);
    size_t bytes = 0;
    ARRAY_FOR_EACH (level, &layout.levels) {
        bytes += image_bytes(level);
    }
    ARRAY_FINISH(&layout.levels);
    return bytes;
}

static bool has_level(const struct version *version, const struct gl_level *level) {
    ARRAY_FOR_EACH (saved, &version->levels) {
        if (saved->level.level == level->level && saved->level.target == level->target) {
            return true;
        }
    }
    return false;
}

/* Those that the frame adds would make a texture complete before its time. */
static void drop_later_mipmaps(const struct version *version, struct gl_object object,
                               const struct gl_texture_layout *now) {
    ARRAY_FOR_EACH (level, &now->levels) {
        if (!now->is_immutable && level->level > 0 && !has_level(version, level)) {
            struct attachment image = image_of(object, level);
            image_redefine(&image, &(struct gl_level){level->target, level->level,
                                                      .internal_format = GL_RGBA, GL_RGBA,
                                                      GL_UNSIGNED_BYTE});
        }
    }
}

static void restore_images(const struct version *version, struct gl_object object) {
    struct gl_texture_layout now;
    read_layout(object, &now);
    struct transfer transfer;
    transfer_begin(&transfer);
    wait_for_image_stores();
    drop_later_mipmaps(version, object, &now);
    /* Every level first: a texture whose levels disagree in size cannot be copied to. */
    ARRAY_FOR_EACH (saved, &version->levels) {
        const struct gl_level *level =
            gl_layout_level(&now, saved->level.target, saved->level.level);
        if (!now.is_immutable && (!level || memcmp(level, &saved->level, sizeof *level) != 0)) {
            struct attachment image = image_of(object, &saved->level);
            image_redefine(&image, &saved->level);
        }
    }
    ARRAY_FOR_EACH (saved, &version->levels) {
        if (saved->copy.object.name) {
            struct attachment image = image_of(object, &saved->level);
            image_copy(&transfer, &saved->copy, &image, &saved->level);
        }
    }
    transfer_end(&transfer);
    ARRAY_FINISH(&now.levels);
}

void version_restore(const struct version *version, struct gl_object object) {
    if (version->bytes) {
        buffer_replace(object.name, version->size, version->usage, version->bytes);
    }
    if (version->has_contents && object.kind != GL_OBJECT_BUFFER) {
        restore_images(version, object);
    }
    if (version->has_state) {
        struct version_binding binding = version_bind(object);
        state_restore(&version->state);
        version_unbind(&binding);
    }
    ARRAY_FOR_EACH (uniform, &version->uniforms) {
        gl_uniform_write(object.name, uniform);
    }
}

void version_finish(struct version *version) {
    ARRAY_FOR_EACH (saved, &version->levels) {
        if (saved->copy.object.name && gl_current) {
            gl_object_delete(saved->copy.object);
        }
    }
    ARRAY_FINISH(&version->levels);
    ARRAY_FINISH(&version->state);
    ARRAY_FINISH(&version->uniforms);
    free(version->bytes);
    *version = (struct version){0};
}
