#include "inject/gl/kept_frame.h"

#include "base/log.h"
#include "base/own_time.h"
#include "gl/features.h"
#include "inject/gl/damage.h"
#include "inject/gl/kms/kms_painter.h"
#include "inject/gl/overlay.h"

static void refuse(struct gl_surface *surface, const struct error *why) {
    log_debug(LOG_DRIVER, "no frame is kept for when the app is idle: %s", why->text);
    surface->kept.is_refused = true;
}

static struct painter *open_painter(const struct native_window *window) {
    switch (window->is_window ? window->kind : NATIVE_NONE) {
    case NATIVE_WAYLAND:
        return HAS_WAYLAND ? painter_open_wayland(window) : NULL;
    case NATIVE_XLIB:
    case NATIVE_XCB:
        return HAS_X11 ? painter_open_x11(window) : NULL;
    case NATIVE_GBM:
        return HAS_KMS ? painter_open_kms(window) : NULL;
    default:
        return NULL;
    }
}

static bool copy(struct gl_surface *surface, const void *unused) {
    (void)unused;
    struct kept_frame *kept = &surface->kept;
    if (!kept->is_set_up) {
        struct gl_features features;
        gl_features_detect(&features);
        kept->format = cover_choose_format(&features, surface->is_srgb);
        kept->format.samples = 0;
        kept->is_set_up = true;
    }
    const struct rect whole = {0, 0, surface->base.width, surface->base.height};
    if (!cover_save(&kept->copy, &kept->format, whole.height, &whole, 1)) {
        refuse(surface, &(struct error){"the driver would not copy the surface"});
    }
    return !kept->is_refused;
}

static bool set_up(struct gl_surface *surface) {
    if (!surface->window_system->has_surfaceless_contexts(surface)) {
        refuse(surface, &(struct error){"the driver has no contexts without a surface"});
        return false;
    }
    if (!gl_overlay_run(surface, &(struct overlay_work){copy, NULL, refuse})) {
        return false;
    }
    struct own_span span = own_time_begin(DISTURBED_BY_HUD_SETUP);
    surface->kept.painter = open_painter(&surface->base.native);
    own_time_end(span);
    return true;
}

/* Outside a narrow damage region the pixels are undefined, and a single buffer shows no frames. */
bool kept_frame_copy(struct surface *base) {
    struct gl_surface *surface = gl_surface_of(base);
    struct kept_frame *kept = &surface->kept;
    if (kept->is_refused || surface != gl_surface_current || surface->damage.has_narrow_region ||
        surface->is_single_buffered) {
        return false;
    }
    return kept->is_set_up ? gl_overlay_run(surface, &(struct overlay_work){copy, NULL, refuse,
                                                                            &kept->quickest_ns})
                           : set_up(surface);
}

static bool delete_copy(struct gl_surface *surface, const void *unused) {
    (void)unused;
    struct cover *copy = &surface->kept.copy;
    if (surface->kept.format.can_blit) {
        gl_DeleteFramebuffers(1, &copy->framebuffer);
        gl_DeleteRenderbuffers(1, &copy->image);
    } else {
        gl_DeleteTextures(1, &copy->image);
        gl_DeleteBuffers(1, &copy->corner_buffer);
    }
    return true;
}

void kept_frame_release(struct surface *base) {
    struct gl_surface *surface = gl_surface_of(base);
    struct kept_frame *kept = &surface->kept;
    if (!kept->is_set_up) {
        return;
    }
    struct own_span span = own_time_begin(DISTURBED_BY_HUD_SETUP);
    kept_frame_leave_window(base);
    if (!surface->overlay.renderer) {
        surface->window_system->drop_hud_context(surface);
    }
    own_time_end(span);
    if (surface->overlay.renderer) {
        gl_overlay_run(surface, &(struct overlay_work){delete_copy, NULL, refuse});
    }
    cover_finish(&kept->copy);
    *kept = (struct kept_frame){.is_refused = kept->is_refused};
}

static bool read_copy(const struct kept_frame *kept, struct image *image, struct error *error) {
    GLuint holder = 0;
    if (kept->format.can_blit) {
        gl_BindFramebuffer(GL_FRAMEBUFFER, kept->copy.framebuffer);
    } else {
        gl_GenFramebuffers(1, &holder);
        gl_BindFramebuffer(GL_FRAMEBUFFER, holder);
        gl_FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                kept->copy.image, 0);
    }
    bool is_read =
        renderer_read_surface(kept->copy.bounds.width, kept->copy.bounds.height, image, error);
    gl_BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl_DeleteFramebuffers(1, &holder);
    return is_read;
}

/* The app's thread may need the context at any moment, to wipe the HUD off a buffer. */
bool kept_frame_read(struct surface *base, struct image *image) {
    struct gl_surface *surface = gl_surface_of(base);
    if (pthread_mutex_trylock(&surface->overlay.context_lock) != 0) {
        return false;
    }
    struct error error = {"the driver would not bind a context without a surface"};
    bool is_read = surface->window_system->bind_without_surface(surface, true) &&
                   read_copy(&surface->kept, image, &error);
    surface->window_system->bind_without_surface(surface, false);
    pthread_mutex_unlock(&surface->overlay.context_lock);
    if (!is_read) {
        refuse(surface, &error);
    }
    return is_read;
}

bool kept_frame_show(struct surface *base, const struct window_picture *picture) {
    struct kept_frame *kept = &gl_surface_of(base)->kept;
    kept->is_painted = kept->painter != NULL;
    return kept->painter && kept->painter->ops->show(kept->painter, picture);
}

void kept_frame_withdraw(struct surface *base) {
    struct gl_surface *surface = gl_surface_of(base);
    struct painter *painter = surface->kept.painter;
    if (!surface->kept.is_painted) {
        return;
    }
    surface->kept.is_painted = false;
    if (painter->ops->withdraw) {
        painter->ops->withdraw(painter);
    }
    if (painter->draws_in_window) {
        damage_invalidate_front(surface);
    }
}

void kept_frame_leave_window(struct surface *base) {
    struct kept_frame *kept = &gl_surface_of(base)->kept;
    if (kept->painter) {
        kept->painter->ops->close(kept->painter);
    }
    kept->painter = NULL;
    kept->is_painted = false;
}
