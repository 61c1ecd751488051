#include "frame_debugger/gl/snapshot/object.h"

#include "base/log.h"
#include "gl/context.h"
#include "gl/copy/buffer.h"
#include "gl/copy/image_copy.h"
#include "gl/formats.h"
#include "gl/guard.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct snapshot_binding snapshot_bind(struct gl_object object) {
    assert(gl_guard_is_active());
    struct snapshot_binding binding = {.owner = object.name};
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

void snapshot_unbind(const struct snapshot_binding *binding) {
    for (size_t i = 0; i < binding->count; i++) {
        gl_object_bind(binding->previous[i]);
    }
}

bool snapshot_save_state(struct snapshot *snapshot, struct gl_object object, struct error *error) {
    assert(gl_guard_is_active());
    snapshot->has_state = true;
    struct snapshot_binding binding = snapshot_bind(object);
    bool saved =
        state_capture(&state_of_objects[object.kind], STATE_ALL, binding.owner, &snapshot->state);
    snapshot_unbind(&binding);
    if (saved && object.kind == GL_OBJECT_PROGRAM) {
        saved = gl_uniforms_read(object.name, GL_UNIFORMS_ALL, &snapshot->uniforms);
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

static bool save_images(struct snapshot *snapshot, struct gl_object object, struct error *error) {
    struct gl_texture_layout layout;
    read_layout(object, &layout);
    if (gl_layouts_are_in_doubt()) {
        ARRAY_FINISH(&layout.levels);
        return FAIL(error, "vhud ran out of memory, and lost track of a texture");
    }
    if (layout.is_imported && layout.levels.count == 0) {
        return FAIL(error,
                    "it writes to texture %u, an EGLImage whose size the driver does not tell",
                    object.name);
    }
    struct transfer transfer;
    transfer_begin(&transfer);
    wait_for_image_stores();
    ARRAY_FOR_EACH (level, &layout.levels) {
        struct saved_level *saved = ARRAY_PUSH(&snapshot->levels);
        if (!saved) {
            break;
        }
        saved->level = *level;
        struct attachment image = image_of(object, level);
        saved->copy = image_clone(&transfer, &image, level);
        if (!saved->copy.object.name) {
            log_debug(LOG_DRIVER,
                      "level %d of %s %u cannot be copied, so a replay cannot rewind it",
                      level->level, gl_object_noun(object.kind), object.name);
        }
        bool is_color = gl_format_aspects(level->internal_format) == GL_COLOR_BUFFER_BIT;
        snapshot->lacks_a_color_copy |= is_color && !saved->copy.object.name;
        snapshot->lacks_a_depth_copy |= !is_color && !saved->copy.object.name;
    }
    transfer_end(&transfer);
    if (gl_current->quirks.reorders_uploads) {
        gl_Flush();
    }
    bool complete = snapshot->levels.count == layout.levels.count;
    ARRAY_FINISH(&layout.levels);
    return complete || FAIL(error, "out of memory");
}

static bool save_buffer(struct snapshot *snapshot, GLuint buffer, struct error *error) {
    struct buffer_status status = buffer_status(buffer);
    if (status.is_mapped) {
        return FAIL(error, "it may write to buffer %u, which was mapped before", buffer);
    }
    snapshot->size = status.size;
    snapshot->usage = status.usage;
    snapshot->bytes = malloc(status.size + 1);
    if (!snapshot->bytes) {
        return FAIL(error, "out of memory");
    }
    return buffer_read(buffer, 0, status.size, snapshot->bytes) ||
           FAIL(error, "the driver would not read buffer %u back", buffer);
}

bool snapshot_save_contents(struct snapshot *snapshot, struct gl_object object,
                            struct error *error) {
    assert(gl_guard_is_active());
    snapshot->has_contents = true;
    if (object.kind == GL_OBJECT_BUFFER) {
        return save_buffer(snapshot, object.name, error);
    }
    return save_images(snapshot, object, error);
}

size_t snapshot_contents_bytes(struct gl_object object) {
    assert(gl_guard_is_active());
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

static bool has_level(const struct snapshot *snapshot, const struct gl_level *level) {
    ARRAY_FOR_EACH (saved, &snapshot->levels) {
        if (saved->level.level == level->level && saved->level.target == level->target) {
            return true;
        }
    }
    return false;
}

/* Those that the frame adds would make a texture complete before its time. */
static void drop_later_mipmaps(const struct snapshot *snapshot, struct gl_object object,
                               const struct gl_texture_layout *now) {
    ARRAY_FOR_EACH (level, &now->levels) {
        if (!now->is_immutable && level->level > 0 && !has_level(snapshot, level)) {
            struct attachment image = image_of(object, level);
            image_redefine(&image, &(struct gl_level){level->target, level->level,
                                                      .internal_format = GL_RGBA, GL_RGBA,
                                                      GL_UNSIGNED_BYTE});
        }
    }
}

static void restore_images(const struct snapshot *snapshot, struct gl_object object) {
    struct gl_texture_layout now;
    read_layout(object, &now);
    struct transfer transfer;
    transfer_begin(&transfer);
    wait_for_image_stores();
    drop_later_mipmaps(snapshot, object, &now);
    /* Every level first: a texture whose levels disagree in size cannot be copied to. */
    ARRAY_FOR_EACH (saved, &snapshot->levels) {
        const struct gl_level *level =
            gl_layout_level(&now, saved->level.target, saved->level.level);
        if (!now.is_immutable && (!level || memcmp(level, &saved->level, sizeof *level) != 0)) {
            struct attachment image = image_of(object, &saved->level);
            image_redefine(&image, &saved->level);
        }
    }
    ARRAY_FOR_EACH (saved, &snapshot->levels) {
        if (saved->copy.object.name) {
            struct attachment image = image_of(object, &saved->level);
            image_copy(&transfer, &saved->copy, &image, &saved->level);
        }
    }
    transfer_end(&transfer);
    ARRAY_FINISH(&now.levels);
}

void snapshot_restore(const struct snapshot *snapshot, struct gl_object object) {
    assert(gl_guard_is_active());
    if (snapshot->bytes) {
        buffer_replace(object.name, snapshot->size, snapshot->usage, snapshot->bytes);
    }
    if (snapshot->has_contents && object.kind != GL_OBJECT_BUFFER) {
        restore_images(snapshot, object);
    }
    if (snapshot->has_state) {
        struct snapshot_binding binding = snapshot_bind(object);
        state_restore(&snapshot->state);
        snapshot_unbind(&binding);
    }
    ARRAY_FOR_EACH (uniform, &snapshot->uniforms) {
        gl_uniform_write(object.name, uniform);
    }
}

void snapshot_finish(struct snapshot *snapshot) {
    ARRAY_FOR_EACH (saved, &snapshot->levels) {
        if (saved->copy.object.name && gl_current) {
            gl_object_delete(saved->copy.object);
        }
    }
    ARRAY_FINISH(&snapshot->levels);
    ARRAY_FINISH(&snapshot->state);
    ARRAY_FINISH(&snapshot->uniforms);
    free(snapshot->bytes);
    *snapshot = (struct snapshot){0};
}
