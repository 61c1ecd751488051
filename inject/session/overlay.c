#include "inject/session/overlay.h"

#include "base/log.h"
#include "base/real_time.h"
#include "inject/session/surface.h"
#include "profiler/gl/usage/usage.h"
#include "render/software.h"

void overlay_finish(struct overlay *overlay) {
    renderer_destroy(overlay->renderer);
    overlay->renderer = NULL;
    composite_finish(&overlay->composite);
    atlas_finish(&overlay->atlas);
    draw_list_finish(&overlay->list);
    ARRAY_FINISH(&overlay->hotspots);
}

static void give_up(struct overlay *overlay) {
    log_message("the HUD is off: %s", overlay->failure.text);
    overlay->has_failed = true;
}

static bool enter(struct surface *surface) {
    struct overlay *overlay = &surface->overlay;
    if (overlay->has_failed) {
        return false;
    }
    surface->is_held_up |= !overlay->renderer;
    overlay->feedback = gl_feedback_pause();
    if (!surface->ops->enter_hud_context(surface, &overlay->failure)) {
        gl_feedback_resume(overlay->feedback);
        give_up(overlay);
    }
    return !overlay->has_failed;
}

static void leave(struct surface *surface) {
    surface->ops->leave_hud_context(surface);
    gl_feedback_resume(surface->overlay.feedback);
}

static bool build_list(struct surface *surface, const struct overlay_content *content) {
    struct overlay *overlay = &surface->overlay;
    const struct settings *settings = content->settings;
    int font_size = hud_font_size(surface->width, surface->height, settings->scale);
    if (overlay->atlas.font_size != font_size) {
        atlas_finish(&overlay->atlas);
        if (!atlas_init(&overlay->atlas, settings->font_engine, settings->font, font_size,
                        &overlay->failure)) {
            return false;
        }
    }
    draw_list_begin(&overlay->list, &overlay->atlas, surface->width, surface->height);
    hud_build(&overlay->list, &overlay->hotspots, &content->model);
    overlay->built_revision = content->revision;
    overlay->built_ns = real_time_ns();
    return true;
}

static bool is_stale(const struct surface *surface, const struct overlay_content *content) {
    const struct overlay *overlay = &surface->overlay;
    int rebuilds_a_second = content->model.view->mode == MODE_COMPACT ? 10 : 15;
    return overlay->built_revision != content->revision || overlay->list.width != surface->width ||
           overlay->list.height != surface->height ||
           real_time_ns() - overlay->built_ns >= NS_PER_SECOND / rebuilds_a_second;
}

static bool rebuild(struct surface *surface, const struct overlay_content *content) {
    struct overlay *overlay = &surface->overlay;
    if (!overlay->renderer) {
        overlay->renderer = renderer_create(surface->is_srgb, &overlay->failure);
    }
    if (!overlay->renderer || !build_list(surface, content) ||
        !renderer_set_list(overlay->renderer, &overlay->list, &overlay->failure)) {
        give_up(overlay);
        return false;
    }
    uint64_t backdrop_revision = content->backdrop ? content->backdrop_revision : 0;
    if (overlay->backdrop_revision != backdrop_revision) {
        renderer_set_backdrop(overlay->renderer, content->backdrop);
        overlay->backdrop_revision = backdrop_revision;
    }
    overlay->is_composited = false;
    return true;
}

static bool paint(struct overlay *overlay, const struct overlay_content *content,
                  const struct overlay_saving *saving) {
    if (content->backdrop) {
        renderer_draw_backdrop(overlay->renderer);
    }
    if (saving && (overlay->cannot_save || !renderer_save_covered(overlay->renderer, saving->slot,
                                                                  saving->whole_surface))) {
        overlay->cannot_save = true;
        return false;
    }
    renderer_draw_layer(overlay->renderer);
    return true;
}

static bool may_composite(const struct surface *surface, const struct overlay_content *content) {
    const struct usage *usage = usage_current();
    return content->model.view->mode == MODE_COMPACT && content->settings->composite &&
           !surface->overlay.has_failed && surface == surface_current && !surface->is_srgb &&
           !surface->is_single_buffered && !surface->has_native_fence && usage &&
           !usage->statistics.is_open && composite_suits_context();
}

/* After a refusal it is tried again when the HUD is next due, since each change builds it anew. */
static bool composite(struct surface *surface, const struct overlay_content *content) {
    struct overlay *overlay = &surface->overlay;
    if (is_stale(surface, content)) {
        if (!build_list(surface, content)) {
            give_up(overlay);
            return false;
        }
        overlay->is_composited = true;
        if (!composite_set_list(&overlay->composite, &overlay->list)) {
            return false;
        }
    }
    bool was_cold = composite_is_cold();
    bool is_drawn = overlay->is_composited && composite_draw(&overlay->composite);
    surface->is_held_up |= is_drawn && was_cold;
    return is_drawn;
}

bool overlay_draw(struct surface *surface, const struct overlay_content *content,
                  const struct overlay_saving *saving) {
    if (content->model.view->mode == MODE_HIDDEN) {
        surface->overlay.hotspots.count = 0;
        return false;
    }
    if (surface->width && !saving && may_composite(surface, content) &&
        composite(surface, content)) {
        return true;
    }
    if (!surface->width || !enter(surface)) {
        return false;
    }
    bool is_fresh = !surface->overlay.is_composited && !is_stale(surface, content);
    bool is_drawn =
        (is_fresh || rebuild(surface, content)) && paint(&surface->overlay, content, saving);
    leave(surface);
    return is_drawn;
}

void overlay_uncover(struct surface *surface, int cover_slot) {
    if (enter(surface)) {
        renderer_restore_covered(surface->overlay.renderer, cover_slot);
        leave(surface);
    }
}

bool overlay_present(struct surface *surface, const struct overlay_content *content) {
    if (!enter(surface)) {
        return false;
    }
    bool presented = rebuild(surface, content);
    if (presented) {
        paint(&surface->overlay, content, NULL);
        presented = surface->ops->swap(surface);
    }
    leave(surface);
    return presented;
}

bool overlay_read(struct surface *surface, const struct overlay_content *content,
                  struct image *image, struct error *error) {
    struct overlay *overlay = &surface->overlay;
    surface->is_held_up = true;
    if (!enter(surface)) {
        return FAIL(error, "the HUD is off");
    }
    bool is_read = !content || rebuild(surface, content) || FAIL(error, "the HUD is off");
    bool is_running = is_read && content && !content->backdrop;
    bool is_covered = is_running && !surface->damage.has_narrow_region &&
                      paint(overlay, content, &(struct overlay_saving){RENDERER_SPARE_SLOT});
    if (is_read && content && content->backdrop) {
        paint(overlay, content, NULL);
    }
    is_read = is_read && renderer_read_surface(surface->width, surface->height, image, error);
    if (is_covered) {
        renderer_restore_covered(overlay->renderer, RENDERER_SPARE_SLOT);
    } else if (is_read && is_running) {
        software_paint(image, &overlay->list);
    }
    leave(surface);
    return is_read;
}

bool overlay_paint_image(const struct overlay_content *content, struct image *image,
                         struct error *error) {
    const struct settings *settings = content->settings;
    struct overlay overlay = {0};
    bool is_ready = atlas_init(&overlay.atlas, settings->font_engine, settings->font,
                               hud_font_size(image->width, image->height, settings->scale), error);
    if (is_ready) {
        draw_list_begin(&overlay.list, &overlay.atlas, image->width, image->height);
        hud_build(&overlay.list, &overlay.hotspots, &content->model);
        software_paint(image, &overlay.list);
    }
    overlay_finish(&overlay);
    return is_ready;
}
