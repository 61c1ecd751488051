#include "gl/ask_textures.h"
#include "gl/context.h"
#include "gl/formats.h"
#include "gl/guard.h"
#include "gl/object_record.h"

enum {
    MAX_LEVELS = 20,
    CUBE_FACES = 6,
};

static struct gl_texture_layout *lock_texture(struct gl_object texture) {
    struct gl_tracked *tracked = gl_tracked_lock(texture, true);
    if (!tracked) {
        gl_current->share_group->has_lost_track = true;
        return NULL;
    }
    tracked->texture.target = texture.target;
    return &tracked->texture;
}

static struct gl_texture_layout *lock_bound_texture(GLenum target) {
    struct gl_object texture;
    bool is_bound = gl_current && gl_object_bound(GL_OBJECT_TEXTURE, target, &texture);
    return is_bound ? lock_texture(texture) : NULL;
}

const struct gl_level *gl_layout_level(const struct gl_texture_layout *layout, GLenum image_target,
                                       GLint level) {
    ARRAY_FOR_EACH (each, &layout->levels) {
        bool same_face = layout->target != GL_TEXTURE_CUBE_MAP || each->target == image_target;
        if (same_face && each->level == level) {
            return each;
        }
    }
    return NULL;
}

struct gl_level *gl_layout_push(struct gl_texture_layout *layout) {
    struct gl_level *slot = ARRAY_PUSH(&layout->levels);
    if (!slot) {
        gl_current->share_group->has_lost_track = true;
    }
    return slot;
}

bool gl_layouts_are_in_doubt(void) {
    return gl_current->share_group->has_lost_track;
}

static void define_level(struct gl_texture_layout *layout, struct gl_level level) {
    if (level.level < 0 || level.level >= MAX_LEVELS || level.width < 0 || level.height < 0) {
        return;
    }
    const struct gl_format *known = gl_format_find(level.internal_format);
    if (level.format == GL_NONE && known) {
        level.format = known->format;
        level.type = known->type;
    }
    struct gl_level *slot = (struct gl_level *)gl_layout_level(layout, level.target, level.level);
    if (!level.width) {
        if (slot) {
            *slot = layout->levels.items[--layout->levels.count];
        }
        return;
    }
    if (!slot) {
        slot = gl_layout_push(layout);
    }
    if (slot) {
        *slot = level;
    }
}

/* Defines `level` and the smaller ones that follow from it, up to number `last`. */
static void define_chain(struct gl_texture_layout *layout, struct gl_level level, GLint last) {
    while (level.level <= last) {
        define_level(layout, level);
        if (!gl_level_shrink(&level)) {
            break;
        }
    }
}

static int face_count(GLenum target) {
    return target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1;
}

static GLenum face_target(GLenum target, int face) {
    return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : target;
}

/*
 * Desktop GL is asked instead. A call that failed is not tracked: inject/gl/notes.txt has called
 * gl_guard_before_call for the app's. vhud's own calls are guarded, and count as having worked.
 */
static bool is_to_be_tracked(void) {
    return gl_current && !gl_has(GL_FEATURE_DESKTOP) &&
           (gl_current->guard_depth > 0 || gl_guard_error_of_call() == GL_NO_ERROR);
}

static void track_level(struct gl_level level) {
    if (!is_to_be_tracked()) {
        return;
    }
    struct gl_texture_layout *layout = lock_bound_texture(level.target);
    if (!layout) {
        return;
    }
    if (!layout->is_immutable) {
        layout->is_imported = false;
        define_level(layout, level);
    }
    gl_record_unlock();
}

void gl_track_image(GLenum target, GLint level, GLenum internal_format, GLsizei width,
                    GLsizei height, GLsizei depth, GLenum format, GLenum type) {
    track_level(
        (struct gl_level){target, level, width, height, depth, 0, internal_format, format, type});
}

void gl_track_compressed(GLenum target, GLint level, GLenum internal_format, GLsizei width,
                         GLsizei height, GLsizei depth, GLsizei bytes) {
    track_level((struct gl_level){target, level, width, height, depth, 0, internal_format,
                                  .compressed_bytes = bytes});
}

void gl_track_storage(GLenum target, GLsizei levels, GLsizei samples, GLenum internal_format,
                      GLsizei width, GLsizei height, GLsizei depth) {
    struct gl_texture_layout *layout = is_to_be_tracked() ? lock_bound_texture(target) : NULL;
    if (!layout) {
        return;
    }
    if (!layout->is_immutable) {
        layout->is_immutable = true;
        layout->levels.count = 0;
        for (int face = 0; face < face_count(target); face++) {
            struct gl_level base = {
                face_target(target, face), 0, width, height, depth, samples, internal_format};
            define_chain(layout, base, levels - 1);
        }
    }
    gl_record_unlock();
}

void gl_track_mipmaps(GLenum target) {
    /* A texture that is not tracked must stay so, or GL would not be asked for its layout. */
    struct gl_object texture;
    bool is_bound = is_to_be_tracked() && gl_object_bound(GL_OBJECT_TEXTURE, target, &texture);
    struct gl_tracked *tracked = is_bound ? gl_tracked_lock(texture, false) : NULL;
    if (!tracked) {
        return;
    }
    struct gl_texture_layout *layout = &tracked->texture;
    GLint first = 0;
    GLint last = MAX_LEVELS;
    bool is_mutable = !layout->is_immutable && layout->levels.count > 0;
    if (is_mutable && gl_has(GL_FEATURE_ES3)) {
        gl_GetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &first);
        gl_GetTexParameteriv(target, GL_TEXTURE_MAX_LEVEL, &last);
    }
    for (int face = 0; is_mutable && face < face_count(target); face++) {
        const struct gl_level *base = gl_layout_level(layout, face_target(target, face), first);
        if (base) {
            define_chain(layout, *base, last);
        }
    }
    gl_record_unlock();
}

static void note_import(struct gl_texture_layout *locked) {
    if (locked) {
        locked->is_imported = true;
        locked->levels.count = 0;
        gl_record_unlock();
    }
}

void gl_track_import(GLenum target) {
    note_import(lock_bound_texture(target));
}

void gl_track_named_import(GLuint name) {
    GLenum target = gl_current ? gl_texture_target_of(name) : GL_NONE;
    if (target) {
        note_import(lock_texture((struct gl_object){GL_OBJECT_TEXTURE, name, target}));
    }
}

/* GLES is asked about views, EGLImages, and textures in a buffer or in external memory. */
static bool can_ask(void) {
    return gl_has(GL_FEATURE_DESKTOP) || gl_has(GL_FEATURE_ES31);
}

static void ask_imported_layout(struct gl_object texture, struct gl_texture_layout *layout) {
    if (texture.target == GL_TEXTURE_EXTERNAL_OES) {
        return;
    }
    gl_ask_texture_layout(texture, layout);
    for (size_t i = 0; texture.target == GL_TEXTURE_2D && i < layout->levels.count; i++) {
        gl_ask_sized_format(texture, &layout->levels.items[i]);
    }
}

bool gl_texture_layout(struct gl_object texture, struct gl_texture_layout *layout) {
    *layout = (struct gl_texture_layout){.target = texture.target};
    const struct gl_tracked *tracked = gl_tracked_lock(texture, false);
    if (!tracked && can_ask()) {
        gl_ask_texture_layout(texture, layout);
    }
    if (!tracked) {
        return layout->levels.count > 0;
    }
    layout->target = tracked->texture.target;
    layout->is_immutable = tracked->texture.is_immutable;
    layout->is_imported = tracked->texture.is_imported;
    ARRAY_FOR_EACH (level, &tracked->texture.levels) {
        define_level(layout, *level);
    }
    gl_record_unlock();
    if (layout->is_imported && can_ask() && !gl_current->reports_no_errors) {
        ask_imported_layout(texture, layout);
    }
    return layout->levels.count > 0;
}

GLenum gl_texture_target_of(GLuint name) {
    const struct gl_tracked *tracked =
        gl_tracked_lock((struct gl_object){GL_OBJECT_TEXTURE, name, GL_NONE}, false);
    if (!tracked) {
        return can_ask() ? gl_ask_texture_target(name) : GL_NONE;
    }
    GLenum target = tracked->texture.target;
    gl_record_unlock();
    return target;
}
