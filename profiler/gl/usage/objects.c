/* The app making, sizing and deleting its objects. */
#include "base/messages.h"
#include "gl/guard.h"
#include "gl/track.h"
#include "profiler/gl/usage/usage.h"

#include <string.h>

/* Objects of one size and format fold into one line, whatever their names. */
static void log_new_object(enum gl_object_kind kind, GLuint name) {
    struct gl_resource object = gl_object_memory_find(kind, name);
    struct gl_resource_text words = gl_resource_describe(&object);
    char size[NUMBER_BYTES_SIZE] = "";
    if (kind <= GL_OBJECT_RENDERBUFFER) {
        number_format_bytes(size, object.marks & GL_MARK_UNSIZED ? UNKNOWN : (double)object.bytes);
    }
    uint64_t key = id_hash(id_hash(kind, words.format, strlen(words.format)), size, strlen(size));
    messages_add_folded(MESSAGE_RESOURCE, key, NULL, "new %s%s%s%s%s; latest: %s",
                        gl_object_noun(kind), words.format[0] ? ", " : "", words.format,
                        size[0] ? ", " : "", size, words.name);
}

static void count_creation(enum gl_id call, enum gl_object_kind kind, GLuint name) {
    static const enum tally_index tallies[GL_OBJECT_KIND_COUNT] = {
        [GL_OBJECT_TEXTURE] = TALLY_NEW_TEXTURES,
        [GL_OBJECT_BUFFER] = TALLY_NEW_BUFFERS,
        [GL_OBJECT_FRAMEBUFFER] = TALLY_NEW_FRAMEBUFFERS,
    };
    if (tallies[kind]) {
        tally_add(tallies[kind], 1);
    }
    if (tallies[kind] || kind == GL_OBJECT_RENDERBUFFER) {
        usage_find(FINDING_CREATION, call, gl_object_noun(kind), name);
    }
    if (kind == GL_OBJECT_FRAMEBUFFER) {
        log_new_object(kind, name);
    }
}

void usage_create(enum gl_id call, enum gl_object_kind kind, GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; names && i < count; i++) {
        if (gl_object_memory_add(kind, names[i])) {
            count_creation(call, kind, names[i]);
        }
    }
}

void usage_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; names && i < count; i++) {
        if (names[i]) {
            gl_object_memory_remove(kind, names[i]);
            usage_forget_deleted(kind, names[i]);
            usage_note_new_storage(kind, names[i]);
        }
    }
}

/* An image that the driver refuses holds no memory. The app still gets the error. */
void usage_before_image(void) {
    if (usage_of_state()) {
        gl_guard_before_call();
    }
}

static bool image_is_made(void) {
    return usage_of_state() && gl_guard_error_of_call() == GL_NO_ERROR;
}

static void note_change(enum gl_id call, enum gl_object_kind kind, GLuint name,
                        struct gl_object_memory_change change) {
    if (change.is_new) {
        count_creation(call, kind, name);
    }
    if (change.is_resized) {
        log_new_object(kind, name);
    }
    usage_note_new_storage(kind, name);
}

void usage_define_image(enum gl_id call, GLuint name, const struct gl_level *image) {
    if (!image_is_made() || name == USAGE_NONE) {
        return;
    }
    usage_note_target_change();
    struct gl_level whole = *image;
    if (!whole.target) {
        whole.target = gl_texture_target_of(name);
    }
    note_change(call, whole.target == GL_RENDERBUFFER ? GL_OBJECT_RENDERBUFFER : GL_OBJECT_TEXTURE,
                name, gl_object_memory_define_image(name, &whole));
}

void usage_define_bound_image(enum gl_id call, const struct gl_level *image) {
    if (usage_of_state()) {
        usage_define_image(call,
                           image->target == GL_RENDERBUFFER
                               ? gl_bound_name(GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER)
                               : usage_texture_at(image->target),
                           image);
    }
}

void usage_make_mipmaps(GLuint texture) {
    if (image_is_made()) {
        gl_object_memory_make_mipmaps(texture);
    }
}

/* Apps stream through this call, so it is not checked for errors, which would stall the driver. */
void usage_define_buffer(enum gl_id call, GLuint name, GLsizeiptr size, const void *data) {
    if (name && size >= 0) {
        tally_add_bytes(TALLY_UPLOADED_BYTES, data ? size : 0);
        note_change(call, GL_OBJECT_BUFFER, name,
                    gl_object_memory_define_buffer(name, (uint64_t)size));
    }
}
