/* The calls that write images without being draws: clears, blits and copies. */
#include "base/array.h"
#include "base/number.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/lists.h"
#include "gl/object.h"
#include "profiler/gl/pixel_flow/context.h"
#include "profiler/gl/pixel_flow/pixel_flow.h"
#include "profiler/gl/usage/usage.h"

static const GLbitfield masks[] = {
    [ASPECT_COLOR] = GL_COLOR_BUFFER_BIT,
    [ASPECT_DEPTH] = GL_DEPTH_BUFFER_BIT,
    [ASPECT_STENCIL] = GL_STENCIL_BUFFER_BIT,
};

static bool can_track(void) {
    return pixel_flow_is_on() && pixel_flow_enter_context();
}

static bool can_track_copy(void) {
    gl_list_touch(GL_LIST_TOUCHES_COPIES);
    if (!can_track()) {
        return false;
    }
    covering_end();
    return true;
}

static bool may_be_skipped(void) {
    return gl_hazards(GL_HAZARD_CONDITIONAL_RENDER | GL_HAZARD_RENDER_MODE) ||
           (gl_has(GL_FEATURE_ES3) && gl_IsEnabled(GL_RASTERIZER_DISCARD));
}

/* Binds a framebuffer that the app only names, and returns the app's. */
static GLuint bind_named(GLenum binding, GLuint framebuffer) {
    if (framebuffer == USAGE_BOUND) {
        return USAGE_BOUND;
    }
    usage_note_target_change();
    struct gl_guard guard = gl_guard_begin();
    struct gl_object app =
        gl_object_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER, framebuffer, binding});
    gl_guard_end(guard);
    return app.name;
}

bool pixel_flow_clear(const struct pixel_flow_window *window, GLuint framebuffer, GLbitfield mask,
                      GLint index) {
    gl_list_touch(GL_LIST_TOUCHES_BOUNDS |
                  (mask & GL_DEPTH_BUFFER_BIT ? GL_LIST_TOUCHES_DEPTH : 0) |
                  (mask & GL_STENCIL_BUFFER_BIT ? GL_LIST_TOUCHES_STENCIL : 0));
    if (!can_track() || may_be_skipped()) {
        return false;
    }
    GLuint app_framebuffer = bind_named(GL_DRAW_FRAMEBUFFER, framebuffer);
    const struct targets *targets =
        parts_of_targets(&gl_current->pixel_flow->known_targets, window);
    struct image_area area = parts_scissored(WHOLE_IMAGE);
    bool is_transient = !targets->are_unknown && !gl_hazards(GL_HAZARD_UNKNOWN_COMMAND);
    for (size_t i = 0; !targets->are_unknown && i < targets->count; i++) {
        const struct sized_part *target = &targets->items[i];
        struct image_part part = parts_within(target, area);
        part.bits = parts_written_bits(target);
        bool is_color = part.aspect == ASPECT_COLOR;
        bool is_cleared = (mask & masks[part.aspect]) && part.bits &&
                          (!is_color || index < 0 || index == target->draw_buffer);
        bool starts_transient = is_cleared && persistence_start(&part);
        is_transient &= starts_transient || !is_color;
    }
    bind_named(GL_DRAW_FRAMEBUFFER, app_framebuffer);
    return is_transient;
}

GLbitfield pixel_flow_mask_of_buffer(GLenum buffer) {
    switch (buffer) {
    case GL_COLOR:
        return GL_COLOR_BUFFER_BIT;
    case GL_DEPTH:
    case GL_DEPTH_ATTACHMENT:
    case GL_DEPTH_COMPONENT:
        return GL_DEPTH_BUFFER_BIT;
    case GL_STENCIL:
    case GL_STENCIL_ATTACHMENT:
    case GL_STENCIL_INDEX:
        return GL_STENCIL_BUFFER_BIT;
    case GL_DEPTH_STENCIL:
    case GL_DEPTH_STENCIL_ATTACHMENT:
        return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    default:
        return 0;
    }
}

static bool is_named_by(const struct sized_part *target, GLenum attachment) {
    return (pixel_flow_mask_of_buffer(attachment) & masks[target->part.aspect]) ||
           attachment == target->point;
}

void pixel_flow_invalidate(const struct pixel_flow_window *window, GLuint framebuffer,
                           GLsizei count, const GLenum *attachments) {
    if (!can_track() || !attachments) {
        return;
    }
    usage_note_target_change();
    GLuint app_framebuffer = bind_named(GL_DRAW_FRAMEBUFFER, framebuffer);
    const struct targets *targets =
        parts_of_targets(&gl_current->pixel_flow->known_targets, window);
    for (size_t i = 0; !targets->are_unknown && i < targets->count; i++) {
        for (GLsizei named = 0; named < count; named++) {
            if (is_named_by(&targets->items[i], attachments[named])) {
                persistence_start(&targets->items[i].part);
            }
        }
    }
    bind_named(GL_DRAW_FRAMEBUFFER, app_framebuffer);
}

/* `to` is NULL for a destination that vhud does not track. */
static void copy(const struct image_part *from, const struct image_part *to, bool replaces) {
    struct pixel_operation operation = {.read_count = 1, .read = {*from}, .writes_elsewhere = !to};
    if (to) {
        operation.written[operation.written_count++] = *to;
    }
    if (to && replaces) {
        persistence_start(to);
    }
    persistence_add(&operation);
}

static struct image_area between(const GLint *corners) {
    return (struct image_area){MIN_OF(corners[0], corners[2]), MIN_OF(corners[1], corners[3]),
                               MAX_OF(corners[0], corners[2]), MAX_OF(corners[1], corners[3])};
}

static void blit_aspect(const struct pixel_flow_window *window, const struct pixel_flow_blit *blit,
                        enum image_aspect aspect) {
    struct sized_part source;
    if (!parts_of_source(window, aspect, &source)) {
        return;
    }
    struct image_part from = parts_within(&source, between(blit->from));
    const struct targets *targets =
        parts_of_targets(&gl_current->pixel_flow->known_targets, window);
    if (targets->are_unknown) {
        copy(&from, NULL, false);
        return;
    }
    for (size_t i = 0; i < targets->count; i++) {
        struct image_part to = parts_within(&targets->items[i], parts_scissored(between(blit->to)));
        if (to.aspect == aspect) {
            copy(&from, &to, !may_be_skipped());
        }
    }
}

void pixel_flow_blit(const struct pixel_flow_window *window, const struct pixel_flow_blit *blit) {
    if (!can_track_copy()) {
        return;
    }
    GLuint app_source = bind_named(GL_READ_FRAMEBUFFER, blit->read_framebuffer);
    GLuint app_target = bind_named(GL_DRAW_FRAMEBUFFER, blit->draw_framebuffer);
    for (enum image_aspect aspect = 0; aspect < COUNT_OF(masks); aspect++) {
        if (blit->mask & masks[aspect]) {
            blit_aspect(window, blit, aspect);
        }
    }
    bind_named(GL_DRAW_FRAMEBUFFER, app_target);
    bind_named(GL_READ_FRAMEBUFFER, app_source);
}

static enum gl_object_kind kind_of(struct pixel_flow_box box) {
    return box.target == GL_RENDERBUFFER ? GL_OBJECT_RENDERBUFFER : GL_OBJECT_TEXTURE;
}

/* One layer of the box, or all layers for a negative depth. */
static struct image_part part_of(struct pixel_flow_box box, GLint layer) {
    bool is_face = gl_texture_target(box.target) != box.target;
    layer += is_face ? (GLint)(box.target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : box.z;
    struct sized_part image = parts_of_object(kind_of(box), box.name, box.level,
                                              box.depth < 0 ? IMAGE_ALL_LAYERS : layer);
    return parts_within(&image, box.width < 0 ? WHOLE_IMAGE
                                              : parts_area(box.x, box.y, box.width, box.height));
}

void pixel_flow_clear_texture(struct pixel_flow_box box) {
    if (!can_track()) {
        return;
    }
    for (GLint layer = 0; layer < CLAMP(box.depth, 1, PERSISTENCE_MAX_REGIONS + 1); layer++) {
        struct image_part part = part_of(box, layer);
        persistence_start(&part);
    }
}

void pixel_flow_copy_image(struct pixel_flow_box from, struct pixel_flow_box to) {
    if (!can_track()) {
        return;
    }
    covering_end();
    for (GLint layer = 0; layer < MIN_OF(from.depth, PERSISTENCE_MAX_REGIONS + 1); layer++) {
        struct image_part source = part_of(from, layer);
        struct image_part target = part_of(to, layer);
        copy(&source, &target, true);
    }
}

void pixel_flow_copy_to_texture(const struct pixel_flow_window *window, GLint x, GLint y,
                                struct pixel_flow_box to) {
    if (!can_track_copy()) {
        return;
    }
    struct image_part target = part_of(to, 0);
    struct sized_part source;
    if (parts_of_source(window, target.aspect, &source)) {
        struct image_part from = parts_within(&source, parts_area(x, y, to.width, to.height));
        copy(&from, &target, true);
    }
}

static void read_part(const struct image_part *part, bool is_to_buffer) {
    if (is_to_buffer) {
        copy(part, NULL, false);
    } else {
        persistence_read_back(part->image);
    }
}

void pixel_flow_read_pixels(const struct pixel_flow_window *window, GLenum format,
                            bool is_to_buffer) {
    if (is_to_buffer ? !can_track_copy() : !can_track()) {
        return;
    }
    GLbitfield mask = pixel_flow_mask_of_buffer(format);
    mask = mask ? mask : GL_COLOR_BUFFER_BIT;
    for (enum image_aspect aspect = 0; aspect < COUNT_OF(masks); aspect++) {
        struct sized_part source;
        if ((mask & masks[aspect]) && parts_of_source(window, aspect, &source)) {
            read_part(&source.part, is_to_buffer);
        }
    }
}

void pixel_flow_read_texture(GLuint texture, bool is_to_buffer) {
    if (can_track()) {
        read_part(&(struct image_part){parts_id_of_object(GL_OBJECT_TEXTURE, texture)},
                  is_to_buffer);
    }
}

void pixel_flow_call_copying_list(const struct pixel_flow_window *window) {
    pixel_flow_read_pixels(window, GL_RGBA, true);
    pixel_flow_read_pixels(window, GL_DEPTH_STENCIL, true);
}
