/*
 * GLES 2 cannot copy depth or stencil, and nothing can write a multisampled window's back. A frame
 * can still be replayed unless it both reads what an earlier frame left there and changes it.
 */
#include "frame_debugger/gl/capture/state.h"

#include "base/number.h"

static struct region intersect(struct region area, GLenum query) {
    GLint box[4] = {0};
    gl_GetIntegerv(query, box);
    int64_t right = MIN_OF((int64_t)area.x + area.width, (int64_t)box[0] + box[2]);
    int64_t top = MIN_OF((int64_t)area.y + area.height, (int64_t)box[1] + box[3]);
    area.x = MAX_OF(area.x, box[0]);
    area.y = MAX_OF(area.y, box[1]);
    return (struct region){area.x, area.y, (GLsizei)MAX_OF(right - area.x, 0),
                           (GLsizei)MAX_OF(top - area.y, 0)};
}

static bool contains(struct region outer, struct region inner) {
    return !inner.width || !inner.height ||
           (inner.x >= outer.x && inner.y >= outer.y &&
            inner.x + inner.width <= outer.x + outer.width &&
            inner.y + inner.height <= outer.y + outer.height);
}

/* NULL for an image that has a copy. */
static struct frame_uncopied *find_uncopied(const struct frame_image *image) {
    size_t index = image->point == GL_STENCIL_ATTACHMENT;
    if (!image->attachment.object.name) {
        struct frame_binding *binding = image->binding->first_of_surface;
        return binding->window_before.depth.object.name ? NULL : &binding->uncopied[index];
    }
    struct frame_object *entry =
        frame_find_object(current_capture->frame, image->binding, image->attachment.object);
    return entry && entry->before.lacks_a_depth_copy && !entry->is_undefined
               ? &entry->uncopied[index]
               : NULL;
}

static void note_use(struct frame_uncopied *use, const struct frame_image *image,
                     GLbitfield cleared) {
    bool is_depth = image->point == GL_DEPTH_ATTACHMENT;
    bool may_write = gl_get_integer(is_depth ? GL_DEPTH_WRITEMASK : GL_STENCIL_WRITEMASK);
    struct region area = {0, 0, image->level.width, image->level.height};
    if (gl_IsEnabled(GL_SCISSOR_TEST)) {
        area = intersect(area, GL_SCISSOR_BOX);
    }
    if ((cleared & attachment_aspect(image->point)) && may_write) {
        use->is_written = true;
        use->cleared = contains(use->cleared, area) ? use->cleared : area;
    } else if (!cleared && gl_IsEnabled(is_depth ? GL_DEPTH_TEST : GL_STENCIL_TEST)) {
        bool reads = !is_depth || gl_get_integer(GL_DEPTH_FUNC) != GL_ALWAYS;
        use->is_written |= may_write;
        use->reads_earlier_frame |= reads && !contains(use->cleared, intersect(area, GL_VIEWPORT));
    }
}

static void note_color_clear(const struct frame_image *image) {
    struct region whole = {0, 0, image->level.width, image->level.height};
    GLboolean mask[4] = {0};
    gl_GetBooleanv(GL_COLOR_WRITEMASK, mask);
    image->binding->first_of_surface->has_cleared_color |=
        mask[0] && mask[1] && mask[2] &&
        (!gl_IsEnabled(GL_SCISSOR_TEST) || contains(intersect(whole, GL_SCISSOR_BOX), whole));
}

void capture_check_uncopied(GLbitfield cleared) {
    const struct frame_attachments *all =
        current_capture ? &current_capture->frame->target_images.items[current_capture->target]
                        : NULL;
    for (size_t i = 0; current_capture && i < all->count; i++) {
        const struct frame_image *image = &all->images[i];
        if (!image->attachment.object.name &&
            (cleared & attachment_aspect(image->point)) == GL_COLOR_BUFFER_BIT) {
            note_color_clear(image);
        }
        struct frame_uncopied *use =
            attachment_aspect(image->point) == GL_COLOR_BUFFER_BIT ? NULL : find_uncopied(image);
        if (use) {
            note_use(use, image, cleared);
        }
        if (use && use->reads_earlier_frame && use->is_written) {
            capture_abandon(
                "it tests the %s that an earlier frame left, which the driver cannot copy",
                frame_attachment_names[frame_attachment_at(image->point)]);
        }
    }
}
