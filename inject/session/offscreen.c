#include "inject/session/offscreen.h"

#include "frame_debugger/snapshot/pixels.h"

bool offscreen_holds_frame(const struct session *session) {
    if (session->options.frame_end == FRAME_END_SWAP) {
        return false;
    }
    return !surface_current ||
           (!session_is_frozen(session) && gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER));
}

bool offscreen_read(struct image *image, struct error *error) {
    struct gl_guard guard = gl_guard_begin();
    struct attachment target = attachment_read(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    struct gl_level level;
    bool is_read = ((target.object.name && attachment_level(&target, &level)) ||
                    FAIL(error, "the frame ends with no colour target bound")) &&
                   pixels_view(image, &target, &level, error);
    gl_guard_end(guard);
    return is_read;
}
