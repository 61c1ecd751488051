#include "inject/gl/offscreen.h"

#include "frame_debugger/picture.h"
#include "gl/copy/pixels.h"
#include "gl/guard.h"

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
    struct pixels pixels = {0};
    bool is_read = ((target.object.name && attachment_level(&target, &level)) ||
                    FAIL(error, "the frame ends with no colour target bound")) &&
                   pixels_read(&pixels, &target, &level, error) &&
                   (picture_make(image, &pixels, CHANNEL_RGB) || FAIL(error, "out of memory"));
    pixels_finish(&pixels);
    gl_guard_end(guard);
    return is_read;
}
