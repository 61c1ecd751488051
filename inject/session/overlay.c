#include "inject/session/overlay.h"

#include "base/real_time.h"
#include "gl/context.h"
#include "inject/session/surface.h"

enum {
    REBUILD_INTERVAL_NS = NS_PER_SECOND / 20
};

void overlay_finish(struct overlay *overlay) {
    renderer_destroy(overlay->renderer);
    overlay->renderer = NULL;
    atlas_finish(&overlay->atlas);
    draw_list_finish(&overlay->list);
}

static void give_up(struct overlay *overlay) {
    log_message("the HUD is off: %s", overlay->failure.text);
    overlay->has_failed = true;
}

/* In the app's context, since vhud's may be of another version. */
static void name_driver(struct overlay *overlay) {
    const char *name = (const char *)gl_GetString(GL_RENDERER);
    text_format(overlay->renderer_name, sizeof overlay->renderer_name, "%s", name ? name : "n/a");
    text_format(overlay->api, sizeof overlay->api, "renderer");
    if (gl_current && gl_current->features.version) {
        const struct gl_features *features = &gl_current->features;
        text_format_more(overlay->api, sizeof overlay->api, " · OpenGL%s %d.%d",
                         features->is_es ? " ES" : "", features->version / 10,
                         features->version % 10);
    }
}

static bool enter(struct surface *surface) {
    struct overlay *overlay = &surface->overlay;
    if (overlay->has_failed) {
        return false;
    }
    if (!overlay->api[0]) {
        name_driver(overlay);
        surface->is_held_up = true;
    }
    if (!surface->ops->enter_hud_context(surface, &overlay->failure)) {
        give_up(overlay);
    }
    return !overlay->has_failed;
}

static bool prepare_tools(struct surface *surface, const struct settings *settings) {
    struct overlay *overlay = &surface->overlay;
    if (!overlay->renderer) {
        overlay->renderer = renderer_create(surface->is_srgb, &overlay->failure);
        surface->is_held_up = true;
    }
    int font_size = hud_font_size(surface->width, surface->height, settings->scale);
    if (overlay->renderer && overlay->atlas.font_size != font_size) {
        atlas_finish(&overlay->atlas);
        return atlas_init(&overlay->atlas, settings->font_engine, font_size, &overlay->failure);
    }
    return overlay->renderer != NULL;
}

static bool is_stale(const struct surface *surface, const struct overlay_content *content) {
    const struct overlay *overlay = &surface->overlay;
    return overlay->built_revision != content->revision || overlay->list.width != surface->width ||
           overlay->list.height != surface->height ||
           real_time_ns() - overlay->built_ns >= REBUILD_INTERVAL_NS;
}

static bool rebuild(struct surface *surface, const struct overlay_content *content) {
    struct overlay *overlay = &surface->overlay;
    bool is_built = prepare_tools(surface, content->settings);
    if (is_built) {
        struct hud_model model = content->model;
        model.renderer = overlay->renderer_name;
        model.api = overlay->api;
        draw_list_begin(&overlay->list, &overlay->atlas, surface->width, surface->height);
        hud_build(&overlay->list, &model);
        is_built = renderer_set_list(overlay->renderer, &overlay->list, &overlay->failure);
    }
    if (!is_built) {
        give_up(overlay);
        return false;
    }
    uint64_t backdrop_revision = content->backdrop ? content->backdrop_revision : 0;
    if (overlay->backdrop_revision != backdrop_revision) {
        renderer_set_backdrop(overlay->renderer, content->backdrop);
        overlay->backdrop_revision = backdrop_revision;
    }
    overlay->built_revision = content->revision;
    overlay->built_ns = real_time_ns();
    return true;
}

static void paint(struct overlay *overlay, const struct overlay_content *content, bool saves) {
    if (content->backdrop) {
        renderer_draw_backdrop(overlay->renderer);
    }
    if (saves) {
        renderer_save_covered(overlay->renderer);
    }
    renderer_draw_layer(overlay->renderer);
}

void overlay_draw(struct surface *surface, const struct overlay_content *content) {
    struct overlay *overlay = &surface->overlay;
    if (content->model.view->mode == MODE_HIDDEN || !enter(surface)) {
        return;
    }
    if (!is_stale(surface, content) || rebuild(surface, content)) {
        paint(overlay, content, surface->keeps_contents);
        overlay->must_uncover = surface->keeps_contents;
        overlay->marked_frame = surface->history.added;
    }
    surface->ops->leave_hud_context(surface);
}

void overlay_uncover(struct surface *surface) {
    if (surface->overlay.must_uncover && enter(surface)) {
        renderer_restore_covered(surface->overlay.renderer);
        surface->ops->leave_hud_context(surface);
    }
    surface->overlay.must_uncover = false;
}

bool overlay_present(struct surface *surface, const struct overlay_content *content) {
    if (!enter(surface)) {
        return false;
    }
    bool presented = rebuild(surface, content);
    if (presented) {
        paint(&surface->overlay, content, false);
        presented = surface->ops->swap(surface);
        surface->overlay.marked_frame = surface->history.added;
    }
    surface->ops->leave_hud_context(surface);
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
    bool saves = is_read && content && !content->backdrop;
    if (is_read && content) {
        paint(overlay, content, saves);
    }
    is_read = is_read && renderer_read_surface(surface->width, surface->height, image, error);
    if (saves) {
        renderer_restore_covered(overlay->renderer);
    }
    surface->ops->leave_hud_context(surface);
    return is_read;
}

bool overlay_has_marked(const struct surface *surface, int frames) {
    uint64_t marked = surface->overlay.marked_frame;
    return marked && surface->history.added - marked < (uint64_t)frames;
}
