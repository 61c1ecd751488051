#include "gl/shader_stores.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/track.h"
#include "gl/uniforms.h"

#include <string.h>

static const char *skip_comment(const char *text) {
    if (text_starts_with(text, "//")) {
        return text + strcspn(text, "\r\n");
    }
    const char *end = text_starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
    return end ? end + 2 : text;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && text_starts_with(text, word);
}

/* The preprocessor is not run, so whatever could hide a word from this scan counts as a write. */
bool gl_source_only_reads(const char *source) {
    static const char *const signs[] = {"imageStore", "imageAtomic", "##", "\\", "include"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strstr(source, signs[i])) {
            return false;
        }
    }
    bool is_read_only = false;
    bool is_directive = false;
    while (*source) {
        const char *after_comment = skip_comment(source);
        size_t length = strspn(source, GL_NAME_LETTERS);
        if (is_word(source, length, "readonly")) {
            if (is_directive) {
                return false;
            }
            is_read_only = true;
        } else if (is_word(source, length, "buffer") && !is_read_only) {
            return false;
        } else if (strchr(";{}#", *source)) {
            is_read_only = false;
        }
        is_directive = *source == '#' || (is_directive && !strchr("\r\n", *source));
        source = after_comment != source ? after_comment : source + (length ? length : 1);
    }
    return true;
}

static bool has_images(GLuint program) {
    for (GLint i = gl_program_integer(program, GL_ACTIVE_UNIFORMS); i-- > 0;) {
        GLenum type = GL_NONE;
        gl_GetActiveUniform(program, (GLuint)i, 1, NULL, &(GLint){0}, &type, (char[1]){0});
        if (gl_type_is_image(type)) {
            return true;
        }
    }
    return false;
}

/* Each kind of store may come from its own extension. A query that fails means none. */
static bool ask_driver(GLuint program) {
    GLint blocks = 0;
    gl_GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    return gl_program_integer(program, GL_ACTIVE_ATOMIC_COUNTER_BUFFERS) > 0 ||
           ((blocks > 0 || has_images(program)) && !gl_program_only_reads(program));
}

/* After a failed link the driver no longer describes the executable that still runs. */
static bool find_out(GLuint program) {
    bool may_fail = !gl_has(GL_FEATURE_ES31);
    if (!gl_program_integer(program, GL_LINK_STATUS) ||
        (may_fail && gl_current->reports_no_errors)) {
        return true;
    }
    struct gl_guard guard = gl_guard_begin();
    bool stores = ask_driver(program);
    if (may_fail) {
        gl_guard_failed();
    }
    gl_guard_end(guard);
    return stores;
}

bool gl_program_stores_to_images_alone(GLuint program) {
    return gl_has(GL_FEATURE_ES31) && gl_program_integer(program, GL_LINK_STATUS) &&
           gl_storage_block_count(program) == 0 &&
           gl_program_integer(program, GL_ACTIVE_ATOMIC_COUNTER_BUFFERS) == 0;
}

bool gl_program_may_store(GLuint program) {
    struct gl_known_stores *known = &gl_current->known_stores[program % GL_KNOWN_STORES];
    unsigned program_changes = gl_current->share_group->program_changes;
    if (known->program != program || known->program_changes != program_changes) {
        *known = (struct gl_known_stores){program, program_changes, find_out(program)};
    }
    return known->may_store;
}
