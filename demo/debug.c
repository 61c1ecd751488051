#include "demo/debug.h"

#include <EGL/egl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static PFNGLPUSHDEBUGGROUPKHRPROC push_debug_group;
static PFNGLPOPDEBUGGROUPKHRPROC pop_debug_group;
static PFNGLOBJECTLABELKHRPROC object_label;

static bool has_extension(const char *name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (int i = 0; i < count; i++) {
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), name) == 0) {
            return true;
        }
    }
    return false;
}

static __eglMustCastToProperFunctionPointerType load(const char *name, const char *suffix) {
    char full_name[64];
    snprintf(full_name, sizeof full_name, "%s%s", name, suffix);
    return eglGetProcAddress(full_name);
}

void debug_init(void) {
    GLint major = 0;
    GLint minor = 0;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    const bool is_core = major * 10 + minor >= 32;
    if (!is_core && !has_extension("GL_KHR_debug")) {
        return;
    }
    const char *suffix = is_core ? "" : "KHR";
    push_debug_group = (PFNGLPUSHDEBUGGROUPKHRPROC)load("glPushDebugGroup", suffix);
    pop_debug_group = (PFNGLPOPDEBUGGROUPKHRPROC)load("glPopDebugGroup", suffix);
    object_label = (PFNGLOBJECTLABELKHRPROC)load("glObjectLabel", suffix);
}

void debug_group_push(const char *name) {
    if (push_debug_group) {
        push_debug_group(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, name);
    }
}

void debug_group_pop(void) {
    if (pop_debug_group) {
        pop_debug_group();
    }
}

void debug_label(GLenum kind, GLuint object, const char *label) {
    if (object_label) {
        object_label(kind, object, -1, label);
    }
}
