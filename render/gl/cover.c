#include "render/gl/cover.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "render/gl/window_format.h"

struct cover_format cover_choose_format(const struct gl_features *features, bool is_srgb) {
    GLint samples = gl_get_integer(GL_SAMPLES);
    GLint bits = gl_get_integer(GL_GREEN_BITS);
    bool has_alpha = gl_get_integer(GL_ALPHA_BITS) > 0;
    if (features->version >= 30 ||
        (!features->is_es && features->has[GL_FEATURE_READ_FRAMEBUFFER])) {
        GLenum format = window_format(features, bits, has_alpha, is_srgb);
        return (struct cover_format){format, samples, true};
    }
    if (samples || bits > 8) {
        return (struct cover_format){GL_NONE};
    }
    if (is_srgb && features->is_es) {
        return (struct cover_format){has_alpha ? GL_SRGB_ALPHA : GL_SRGB};
    }
    return (struct cover_format){has_alpha ? GL_RGBA : GL_RGB};
}

static void define_renderbuffer(struct cover *cover, const struct cover_format *format) {
    if (!cover->image) {
        gl_GenRenderbuffers(1, &cover->image);
        gl_GenFramebuffers(1, &cover->framebuffer);
    }
    gl_BindRenderbuffer(GL_RENDERBUFFER, cover->image);
    gl_RenderbufferStorageMultisample(GL_RENDERBUFFER, format->samples, format->internal_format,
                                      cover->bounds.width, cover->bounds.height);
    gl_BindFramebuffer(GL_FRAMEBUFFER, cover->framebuffer);
    gl_FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, cover->image);
    gl_BindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void define_texture(struct cover *cover, const struct cover_format *format) {
    struct rect bounds = cover->bounds;
    if (!cover->image) {
        cover->image = programs_create_texture();
        gl_GenBuffers(1, &cover->corner_buffer);
    }
    gl_BindTexture(GL_TEXTURE_2D, cover->image);
    gl_CopyTexImage2D(GL_TEXTURE_2D, 0, format->internal_format, bounds.x, bounds.y, bounds.width,
                      bounds.height, 0);
}

static struct rect in_image(const struct cover *cover, struct rect region) {
    return (struct rect){region.x - cover->bounds.x, region.y - cover->bounds.y, region.width,
                         region.height};
}

/* `target` is the side of the blit that the cover is on. */
static void blit_regions(const struct cover *cover, GLenum target) {
    gl_BindFramebuffer(target, cover->framebuffer);
    ARRAY_FOR_EACH (region, &cover->regions) {
        struct rect from = target == GL_READ_FRAMEBUFFER ? in_image(cover, *region) : *region;
        struct rect to = target == GL_READ_FRAMEBUFFER ? *region : in_image(cover, *region);
        gl_BlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y,
                           to.x + to.width, to.y + to.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    gl_BindFramebuffer(target, 0);
}

static void copy_regions(const struct cover *cover) {
    gl_BindTexture(GL_TEXTURE_2D, cover->image);
    ARRAY_FOR_EACH (region, &cover->regions) {
        struct rect to = in_image(cover, *region);
        gl_CopyTexSubImage2D(GL_TEXTURE_2D, 0, to.x, to.y, region->x, region->y, to.width,
                             to.height);
    }
}

static int area_of(struct rect rect) {
    return rect.width * rect.height;
}

/* Where each copy stalls, fewer and larger copies are quicker. */
static bool join_neighbour(struct cover *cover, struct rect added) {
    const int max_extra_pixels = 65536;
    if (!gl_current || !gl_current->quirks.copies_stall) {
        return false;
    }
    ARRAY_FOR_EACH (region, &cover->regions) {
        struct rect joined = rect_union(*region, added);
        if (area_of(joined) - area_of(*region) - area_of(added) <= max_extra_pixels) {
            *region = joined;
            return true;
        }
    }
    return false;
}

static bool set_regions(struct cover *cover, int surface_height, const struct rect *regions,
                        size_t count) {
    cover->regions.count = 0;
    cover->bounds = (struct rect){0};
    for (size_t i = 0; i < count; i++) {
        struct rect added = regions[i];
        added.y = surface_height - added.y - added.height;
        cover->bounds = rect_union(cover->bounds, added);
        if (join_neighbour(cover, added)) {
            continue;
        }
        struct rect *region = ARRAY_PUSH(&cover->regions);
        if (!region) {
            return false;
        }
        *region = added;
    }
    return true;
}

bool cover_save(struct cover *cover, const struct cover_format *format, int surface_height,
                const struct rect *regions, size_t count) {
    struct rect before = cover->bounds;
    if (!format->internal_format || !set_regions(cover, surface_height, regions, count)) {
        return false;
    }
    if (count == 0) {
        return true;
    }
    bool is_new = cover->bounds.width != before.width || cover->bounds.height != before.height;
    if (is_new) {
        gl_guard_failed();
        (format->can_blit ? define_renderbuffer : define_texture)(cover, format);
    }
    if (format->can_blit) {
        blit_regions(cover, GL_DRAW_FRAMEBUFFER);
    } else {
        copy_regions(cover);
    }
    /* GLES refuses a blit into a multisampled image, so the way back is open if this one was. */
    return !is_new || !gl_guard_failed();
}

static void draw_regions(const struct cover *cover, struct programs *programs) {
    gl_Disable(GL_BLEND);
    gl_Enable(GL_SCISSOR_TEST);
    gl_BindTexture(GL_TEXTURE_2D, cover->image);
    gl_BindBuffer(GL_ARRAY_BUFFER, cover->corner_buffer);
    ARRAY_FOR_EACH (region, &cover->regions) {
        gl_Scissor(region->x, region->y, region->width, region->height);
        programs_draw_texture(programs, cover->bounds);
    }
    gl_Disable(GL_SCISSOR_TEST);
}

void cover_restore(const struct cover *cover, const struct cover_format *format,
                   struct programs *programs) {
    if (format->can_blit) {
        blit_regions(cover, GL_READ_FRAMEBUFFER);
    } else {
        draw_regions(cover, programs);
    }
}

void cover_finish(struct cover *cover) {
    ARRAY_FINISH(&cover->regions);
}
