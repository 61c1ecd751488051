/* Text from the app and its driver: shader logs, markers and debug groups. */
#include "base/messages.h"
#include "profiler/gl/usage/usage.h"
#include "profiler/recording/threads.h"

#include <stdlib.h>
#include <string.h>

/* Asking waits for a compiler thread, so with the console closed it waits until the app asks. */
void usage_build(enum gl_id call, enum gl_object_kind kind, GLuint name, bool wants_log_now) {
    tally_add(kind == GL_OBJECT_SHADER ? TALLY_NEW_SHADERS : TALLY_NEW_PROGRAMS, 1);
    usage_find(FINDING_BUILD, call, gl_object_noun(kind), name);
    gl_object_memory_mark(kind, name, GL_MARK_LOG_IS_DUE);
    if (wants_log_now) {
        usage_report_log(kind, name);
    }
}

void usage_report_log(enum gl_object_kind kind, GLuint name) {
    bool is_shader = kind == GL_OBJECT_SHADER;
    if (!gl_has(GL_FEATURE_BASELINE) ||
        !gl_object_memory_take_mark(kind, name, GL_MARK_LOG_IS_DUE)) {
        return;
    }
    GLint is_built = false;
    (is_shader ? gl_GetShaderiv
               : gl_GetProgramiv)(name, is_shader ? GL_COMPILE_STATUS : GL_LINK_STATUS, &is_built);
    char *log = calloc(MESSAGE_MAX_BYTES + 1, 1);
    if (!log) {
        return;
    }
    (is_shader ? gl_GetShaderInfoLog : gl_GetProgramInfoLog)(name, MESSAGE_MAX_BYTES + 1, NULL,
                                                             log);
    struct gl_resource object = gl_object_memory_find(kind, name);
    struct gl_resource_text words = gl_resource_describe(&object);
    const char *verb = is_shader ? "compile" : "link";
    if (!is_built || log[strspn(log, " \r\n")]) {
        messages_add(MESSAGE_SHADER, is_built ? "%s has a %s log:\n%s" : "%s does not %s:\n%s",
                     words.name, verb, log);
    } else {
        messages_add_folded(MESSAGE_RESOURCE, kind, NULL, "%s; latest: %s",
                            is_shader ? "shader compiled" : "program linked", words.name);
    }
    free(log);
}

void usage_mark(const char *text, GLsizei length) {
    if (text) {
        messages_add(MESSAGE_MARKER, "%.*s", text_length_within(length, MESSAGE_MAX_BYTES), text);
    }
}

void usage_push_group(const char *name, GLsizei length) {
    threads_begin_scope(SCOPE_OF_GL, name, length);
    struct usage *usage = usage_of_state();
    if (usage) {
        gpu_clock_push_group(&usage->gpu_clock, name, length);
    }
}

void usage_pop_group(void) {
    struct usage *usage = usage_of_state();
    if (usage) {
        gpu_clock_pop_group(&usage->gpu_clock);
    }
    threads_end_scope(SCOPE_OF_GL);
}
