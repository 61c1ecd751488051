/*
 * The app's objects, and the memory that they hold. It makes no GL call. All but the totals are of
 * the current context and those that share with it.
 */
#pragma once

#include "gl/image_size.h"

enum gl_held_kind {
    GL_HELD_TEXTURE,
    GL_HELD_BUFFER,
    GL_HELD_RENDERBUFFER,
    GL_HELD_SHADER,
    GL_HELD_PROGRAM,
    GL_HELD_SAMPLER,
    GL_HELD_SYNC,
    /* From here on they belong to one context. */
    GL_HELD_FRAMEBUFFER,
    GL_HELD_VERTEX_ARRAY,
    GL_HELD_QUERY,
    GL_HELD_KIND_COUNT,
};

enum gl_held_mark {
    GL_MARK_RENDERED = 1 << 0,
    GL_MARK_LOG_IS_DUE = 1 << 1,
    GL_MARK_UNSIZED = 1 << 2, /* some of it has a format that vhud does not know */
    GL_MARK_EXPOSED =
        1 << 3, /* it can be read by way of an image unit, a view, an EGLImage or a list */
};

struct gl_held {
    enum gl_held_kind kind;
    GLuint name;
    unsigned marks;
    uint64_t bytes;
    uint64_t frames_written; /* a texture, by the app */
    struct gl_image image;   /* level 0; zero for a buffer */
    char label[64];
};

const char *gl_held_noun(enum gl_held_kind kind);

/* Both say whether that changed anything. */
bool gl_ledger_add(enum gl_held_kind kind, uint64_t name);
bool gl_ledger_remove(enum gl_held_kind kind, uint64_t name);

bool gl_ledger_has(enum gl_held_kind kind, GLuint name);

struct gl_ledger_change {
    bool is_new;      /* the app chose the name itself */
    bool is_reshaped; /* a buffer's first size, or an image's new level 0 */
};

struct gl_ledger_change gl_ledger_define_buffer(GLuint name, uint64_t bytes);
struct gl_ledger_change gl_ledger_define_image(GLuint name, const struct gl_image *image);
void gl_ledger_make_mipmaps(GLuint texture);
void gl_ledger_count_write(GLuint texture);
void gl_ledger_end_frame(void);

/* `identifier` is as KHR_debug or EXT_debug_label has it. A negative `length` means all. */
void gl_ledger_label(GLenum identifier, GLuint name, const char *label, GLsizei length);
void gl_ledger_mark(enum gl_held_kind kind, GLuint name, enum gl_held_mark mark);

/* Clears the mark, and says whether it was set. */
bool gl_ledger_take_mark(enum gl_held_kind kind, GLuint name, enum gl_held_mark mark);

/* An object that is unknown has only its kind and name. */
struct gl_held gl_ledger_find(enum gl_held_kind kind, GLuint name);

/* Largest first, of those that pass `test`, which may be NULL. Returns how many it filled in. */
size_t gl_ledger_largest(struct gl_held *largest, size_t most,
                         bool (*test)(const struct gl_held *held));

/* Of the whole process. The bytes are UNKNOWN while any object's are. */
uint64_t gl_ledger_count(enum gl_held_kind kind);
double gl_ledger_bytes(enum gl_held_kind kind);

/* For an entry whose context is gone. */
void gl_ledger_release(void *entry);

struct gl_held_words {
    char name[96];  /* texture 7 "sky" */
    char shape[64]; /* 512×512 RGBA8; "" for what is no image */
};

struct gl_held_words gl_held_describe(const struct gl_held *held);
