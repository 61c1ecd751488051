#include "profiler/gl/experiments/scissor.h"

#include "gl/context.h"

/* Where there are several viewports, the plain calls would overwrite every one's scissor. */
static void set(bool is_enabled, const GLint *box) {
    if (!gl_has(GL_FEATURE_VIEWPORT_ARRAY)) {
        gl_set_enabled(GL_SCISSOR_TEST, is_enabled);
        gl_Scissor(box[0], box[1], box[2], box[3]);
        return;
    }
    gl_Enablei_type *enable = is_enabled ? GL_BY_FEATURE(VIEWPORT_ARRAY, Enablei)
                                         : GL_BY_FEATURE(VIEWPORT_ARRAY, Disablei);
    enable(GL_SCISSOR_TEST, 0);
    GL_BY_FEATURE(VIEWPORT_ARRAY, ScissorIndexedv)(0, box);
}

struct saved_scissor scissor_save(void) {
    struct saved_scissor saved = {gl_IsEnabled(GL_SCISSOR_TEST)};
    gl_GetIntegerv(GL_SCISSOR_BOX, saved.box);
    return saved;
}

void scissor_to(const GLint *box) {
    set(true, box);
}

void scissor_restore(const struct saved_scissor *saved) {
    set(saved->is_enabled, saved->box);
}
