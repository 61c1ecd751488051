/*
 * Stands for a GPU with steady timestamps: each is 2 us after the last, or TEST_STEP_US, and is
 * ready a frame late.
 */
#include "base/array.h"

#include <GLES3/gl32.h>
#include <stdlib.h>

#pragma GCC visibility push(default)
void glQueryCounter(GLuint name, GLenum target);
void glGetQueryObjectui64v(GLuint name, GLenum what, GLuint64 *result);
#pragma GCC visibility pop

static struct {
    GLuint64 ns;
    int times_asked;
} queries[1024];

void glQueryCounter(GLuint name, GLenum target) {
    static GLuint64 now_ns;
    (void)target;
    const char *step_us = getenv("TEST_STEP_US");
    now_ns += 1000ULL * (step_us ? strtoull(step_us, NULL, 10) : 2);
    queries[name % COUNT_OF(queries)].ns = now_ns;
    queries[name % COUNT_OF(queries)].times_asked = 0;
}

void glGetQueryObjectuiv(GLuint name, GLenum what, GLuint *result) {
    (void)what;
    *result = queries[name % COUNT_OF(queries)].times_asked++ > 0;
}

void glGetQueryObjectui64v(GLuint name, GLenum what, GLuint64 *result) {
    (void)what;
    *result = queries[name % COUNT_OF(queries)].ns;
}
