/* What a thread with frames of its own writes to this frame's textures. It is not captured. */
#include "frame_debugger/gl/capture/state.h"
#include "gl/hazards.h"
#include "gl/names.h"

#include <fnmatch.h>

static bool is_upload(enum gl_id id) {
    return gl_commands[id].kind == GL_CLASS_WRITE &&
           fnmatch("gl[CT]*Image[123]D*", gl_commands[id].name, 0) == 0;
}

bool capture_may_write_image(enum gl_id id) {
    enum gl_class kind = gl_commands[id].kind;
    bool renders = kind == GL_CLASS_DRAW || kind == GL_CLASS_LEGACY_DRAW || kind == GL_CLASS_ACTION;
    return (renders || is_upload(id)) && !gl_hazards(GL_HAZARDS_OF_CALLS) &&
           (!renders || gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER));
}

static void note_texture(struct capture *capture, struct gl_object texture) {
    if (texture.kind != GL_OBJECT_TEXTURE || !texture.name) {
        return;
    }
    struct foreign_write write = {gl_current->share_group, texture.name};
    ARRAY_FOR_EACH (known, &capture->foreign_writes) {
        if (known->share_group == write.share_group && known->texture == write.texture) {
            return;
        }
    }
    struct foreign_write *slot = ARRAY_PUSH(&capture->foreign_writes);
    if (slot) {
        *slot = write;
    }
}

void capture_add_foreign_call(struct capture *capture, enum gl_id id) {
    struct gl_guard guard = gl_guard_begin();
    for (size_t i = 0; is_upload(id) && gl_binding_points[i].kind == GL_OBJECT_TEXTURE; i++) {
        struct gl_object bound;
        gl_object_bound(GL_OBJECT_TEXTURE, gl_binding_points[i].target, &bound);
        note_texture(capture, bound);
    }
    for (GLuint i = 0; !is_upload(id) && i < attachment_count(); i++) {
        note_texture(capture, attachment_read(GL_FRAMEBUFFER, attachment_point(i)).object);
    }
    gl_guard_end(guard);
}

static bool uses(struct frame_binding *binding, const struct foreign_write *write) {
    struct gl_object texture = {GL_OBJECT_TEXTURE, write->texture};
    return binding->share_group == write->share_group &&
           (frame_find_object(current_capture->frame, binding, texture) ||
            state_rename(&binding->state_before, texture, texture.name));
}

void capture_check_foreign_writes(void) {
    struct frame_caveats *caveats = &current_capture->frame->base.summary.caveats;
    ARRAY_FOR_EACH (write, &current_capture->foreign_writes) {
        ARRAY_FOR_EACH (binding, &current_capture->frame->bindings) {
            if (uses(*binding, write)) {
                text_format(caveats->left_out, sizeof caveats->left_out,
                            "another thread's writes to texture %u, because that thread presents "
                            "frames of its own",
                            write->texture);
            }
        }
    }
}
