/*
 * The app's objects, and the memory that they hold. It makes no GL call. All but the totals are of
 * the current context and those that share with it.
 */
#pragma once

#include "gl/level.h"
#include "gl/object_origins.h"

enum gl_resource_mark {
    GL_MARK_RENDERED = 1 << 0,
    GL_MARK_LOG_IS_DUE = 1 << 1,
    GL_MARK_UNSIZED = 1 << 2, /* some of it has a format that vhud does not know */
    /* It can be read by way of an image unit, a view, an EGLImage or a display list. */
    GL_MARK_EXPOSED = 1 << 3,
};

struct gl_resource {
    enum gl_object_kind kind;
    GLuint name;
    unsigned marks;
    uint64_t bytes;
    uint64_t frames_written; /* in how many frames the app has written to a texture */
    struct gl_level image;   /* level 0; zero for a buffer */
    char label[64];
    struct gl_origin *origin;       /* NULL for most */
    const struct stack *defined_by; /* only for a large texture */
};

/* Both say whether that changed anything. */
bool gl_object_memory_add(enum gl_object_kind kind, uint64_t name);
bool gl_object_memory_remove(enum gl_object_kind kind, uint64_t name);

bool gl_object_memory_has(enum gl_object_kind kind, GLuint name);

struct gl_object_memory_change {
    bool is_new;     /* the app chose the name itself */
    bool is_resized; /* a buffer's first size, or an image's new level 0 */
};

struct gl_object_memory_change gl_object_memory_define_buffer(GLuint name, uint64_t bytes);
struct gl_object_memory_change gl_object_memory_define_image(GLuint name,
                                                             const struct gl_level *image);
void gl_object_memory_make_mipmaps(GLuint texture);
void gl_object_memory_count_write(GLuint texture);
void gl_object_memory_end_frame(void);

/* `identifier` is as KHR_debug or EXT_debug_label has it. A negative `length` means all. */
void gl_object_memory_label(GLenum identifier, GLuint name, const char *label, GLsizei length);
void gl_object_memory_mark(enum gl_object_kind kind, GLuint name, enum gl_resource_mark mark);

/* Clears the mark, and says whether it was set. */
bool gl_object_memory_take_mark(enum gl_object_kind kind, GLuint name, enum gl_resource_mark mark);

/* An object that is unknown has only its kind and name. */
struct gl_resource gl_object_memory_find(enum gl_object_kind kind, GLuint name);

/* Largest first, of those that pass `test`, which may be NULL. Returns how many it filled in. */
size_t gl_object_memory_largest(struct gl_resource *largest, size_t max,
                                bool (*test)(const struct gl_resource *resource));

/* Of the whole process. The bytes are UNKNOWN while any object's are. */
uint64_t gl_object_memory_count(enum gl_object_kind kind);
double gl_object_memory_bytes(enum gl_object_kind kind);

/* For gl/object_record.c. Takes the object out of the totals. */
void gl_object_memory_uncount(struct gl_resource *resource);

struct gl_resource_text {
    char name[96];   /* texture 7 "sky" */
    char format[64]; /* 512×512 RGBA8; "" for an object that is not an image */
};

struct gl_resource_text gl_resource_describe(const struct gl_resource *resource);
