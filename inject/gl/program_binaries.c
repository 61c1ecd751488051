#include "inject/gl/program_binaries.h"

#include "base/app_memory.h"
#include "base/messages.h"
#include "base/number.h"
#include "base/sandbox.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/track.h"
#include "inject/gl/source_cache.h"
#include "inject/session/session.h"

static bool is_watching(void) {
    return !sandbox_is_on() && session_settings() &&
           !gl_hazards(GL_HAZARD_OLD_CONTEXT | GL_HAZARD_INSIDE_BEGIN_END);
}

static bool call_has_worked(void) {
    return is_watching() && gl_guard_error_of_call() == GL_NO_ERROR;
}

static struct digest digest_of_binary(GLenum format, const void *bytes, GLsizei length) {
    return digest_of((struct digest){{format}}, bytes, (size_t)length);
}

void program_binaries_before_fetch(void) {
    if (is_watching()) {
        gl_guard_before_call();
    }
}

void program_binaries_after_fetch(GLuint program, const GLenum *format, const void *bytes,
                                  const GLsizei *length) {
    struct text packed = {0};
    if (call_has_worked() && format && bytes && *length > 0 &&
        gl_program_pack_sources(program, &packed)) {
        source_cache_put(digest_of_binary(*format, bytes, *length), &packed);
    }
    text_finish(&packed);
}

static bool find_sources(struct digest binary, struct gl_program_sources *sources) {
    struct text packed = {0};
    bool is_found =
        source_cache_get(binary, &packed) && gl_program_sources_unpack(sources, &packed);
    text_finish(&packed);
    return is_found;
}

static bool is_known(struct digest binary) {
    struct gl_program_sources sources = {0};
    bool is_found = find_sources(binary, &sources);
    gl_program_sources_finish(&sources);
    return is_found;
}

/* Bytes that the driver did not make fail to link with no error, as after a driver's update. */
struct digest program_binaries_before_load(GLenum format, const void **bytes, GLsizei *length) {
    static const uint64_t blank[128];
    if (!is_watching()) {
        return (struct digest){0};
    }
    gl_guard_before_call();
    if (!*bytes || *length <= 0 || !app_memory_is_readable(*bytes, (size_t)*length)) {
        return (struct digest){0};
    }
    struct digest binary = digest_of_binary(format, *bytes, *length);
    if (session_settings()->program_binaries == PROGRAM_BINARIES_RECOMPILE && !is_known(binary)) {
        messages_add(MESSAGE_SHADER,
                     "program_binaries=recompile refuses a binary of unknown source");
        *bytes = blank;
        *length = MIN_OF(*length, (GLsizei)sizeof blank);
    }
    return binary;
}

void program_binaries_after_load(GLuint program, struct digest binary) {
    if (call_has_worked()) {
        gl_track_binary(program, binary, find_sources);
    }
}

void program_binaries_before_link(void) {
    if (is_watching() && gl_current->uses_feedback) {
        gl_guard_before_call();
    }
}

void program_binaries_after_link(GLuint program) {
    if (is_watching() && gl_current->uses_feedback && !call_has_worked()) {
        gl_track_delete(GL_OBJECT_PROGRAM, 1, &program);
    }
}
