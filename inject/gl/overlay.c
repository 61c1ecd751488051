#include "inject/gl/overlay.h"

#include "base/number.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "gl/hazards.h"
#include "inject/api/api.h"
#include "profiler/gl/usage/usage.h"
#include "render/software.h"

void gl_overlay_finish(struct gl_overlay *overlay) {
    renderer_destroy(overlay->renderer);
    overlay->renderer = NULL;
    composite_finish(&overlay->composite);
}

static enum hud_entry try_to_enter(struct gl_surface *surface, bool may_skip, struct error *error) {
    struct gl_overlay *overlay = &surface->overlay;
    pthread_mutex_lock(&overlay->context_lock);
    overlay->feedback = gl_feedback_pause();
    enum hud_entry entry = surface->window_system->enter_hud_context(surface, may_skip, error);
    if (entry != HUD_ENTERED) {
        gl_feedback_resume(overlay->feedback);
        pthread_mutex_unlock(&overlay->context_lock);
    }
    return entry;
}

static bool enter(struct gl_surface *surface, bool may_skip) {
    struct error error;
    enum hud_entry entry =
        surface->base.hud_is_off ? HUD_SKIPPED : try_to_enter(surface, may_skip, &error);
    if (entry == HUD_REFUSED) {
        surface_turn_hud_off(&surface->base, &error);
    }
    return entry == HUD_ENTERED;
}

static void leave(struct gl_surface *surface) {
    surface->window_system->leave_hud_context(surface);
    gl_feedback_resume(surface->overlay.feedback);
    pthread_mutex_unlock(&surface->overlay.context_lock);
}

/* In vhud's context: gives the renderer what has changed. */
static bool upload(struct gl_surface *surface, const struct hud_layer *hud) {
    struct gl_overlay *overlay = &surface->overlay;
    if (overlay->renderer_serial == hud->list_serial) {
        return true;
    }
    struct error error;
    if (!overlay->renderer) {
        overlay->renderer = renderer_create(surface->is_srgb, &error);
    }
    if (!overlay->renderer || !renderer_set_list(overlay->renderer, hud->list, &error)) {
        surface_turn_hud_off(&surface->base, &error);
        return false;
    }
    overlay->renderer_serial = hud->list_serial;
    uint64_t backdrop_serial = hud->backdrop ? hud->backdrop_serial : 0;
    if (overlay->backdrop_serial != backdrop_serial) {
        renderer_set_backdrop(overlay->renderer, hud->backdrop);
        overlay->backdrop_serial = backdrop_serial;
    }
    return true;
}

static bool paint(struct gl_overlay *overlay, const struct hud_layer *hud,
                  const struct overlay_saving *saving) {
    if (hud->backdrop) {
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

static bool may_composite(const struct gl_surface *surface) {
    const struct usage *usage = usage_current();
    return !surface->base.hud_is_off && surface == gl_surface_current && !surface->is_srgb &&
           !surface->is_single_buffered && !surface->has_native_fence && usage &&
           !usage->statistics.is_open && composite_suits_context();
}

/* After a refusal it is tried again with the next list. */
static bool composite(struct gl_surface *surface, const struct hud_layer *hud) {
    struct gl_overlay *overlay = &surface->overlay;
    if (overlay->composite_serial != hud->list_serial) {
        overlay->composite_serial = hud->list_serial;
        overlay->is_composite_refused = !composite_set_list(&overlay->composite, hud->list);
    }
    if (overlay->is_composite_refused || !composite_draw(&overlay->composite)) {
        overlay->is_composite_refused = true;
        return false;
    }
    return true;
}

static bool run_in_own_context(struct gl_surface *surface, const struct overlay_work *work,
                               bool finishes) {
    struct error error;
    enum hud_entry entry =
        surface->base.hud_is_off ? HUD_SKIPPED : try_to_enter(surface, true, &error);
    if (entry == HUD_REFUSED) {
        work->give_up(surface, &error);
    }
    if (entry != HUD_ENTERED) {
        return false;
    }
    bool is_done = work->run(surface, work->data);
    if (finishes) {
        gl_Finish();
    }
    leave(surface);
    return is_done;
}

/*
 * Drawing the HUD may wait for the app's own rendering, which belongs to the present. Where waits
 * cost nothing, one on either side tells the two apart. Elsewhere the driver may spin, so what goes
 * far beyond the HUD's quickest drawing is taken for such a wait.
 */
static bool run_and_account(struct gl_surface *surface, const struct overlay_work *work) {
    const int64_t max_times_quickest = 8;
    bool finishes = gl_current && gl_current->quirks.finish_is_free &&
                    !gl_hazards(GL_HAZARDS_OF_ANY_CALL | GL_HAZARDS_OF_WAITING);
    enum frame_part before = time_account_part();
    if (finishes) {
        time_account_yield_to(PART_PRESENT);
        time_account_enter(PART_PRESENT);
        gl_Finish();
    }
    time_account_enter(PART_HUD);
    int64_t *quickest_ns = work->quickest_ns;
    int64_t began_ns = real_time_ns();
    bool is_drawn = run_in_own_context(surface, work, finishes);
    int64_t ns = real_time_ns() - began_ns;
    if (is_drawn) {
        *quickest_ns = *quickest_ns ? MIN_OF(*quickest_ns, ns) : ns;
    }
    bool has_waited = is_drawn && !finishes && ns > max_times_quickest * *quickest_ns;
    time_account_split(before, PART_PRESENT, has_waited ? ns - *quickest_ns : 0);
    return is_drawn;
}

/* The first drawing compiles shaders, and the app's own rendering is no part of that. */
static struct own_span begin_setup(const struct gl_surface *surface) {
    surface->base.api->wait_idle();
    return own_time_begin(DISTURBED_BY_HUD_SETUP);
}

bool gl_overlay_run(struct gl_surface *surface, const struct overlay_work *work) {
    if (work->quickest_ns) {
        return run_and_account(surface, work);
    }
    struct own_span span = begin_setup(surface);
    bool is_done = run_in_own_context(surface, work, false);
    own_time_end(span);
    return is_done;
}

struct drawing {
    const struct hud_layer *hud;
    const struct overlay_saving *saving;
};

static bool draw(struct gl_surface *surface, const void *data) {
    const struct drawing *drawing = data;
    return upload(surface, drawing->hud) && paint(&surface->overlay, drawing->hud, drawing->saving);
}

static void turn_hud_off(struct gl_surface *surface, const struct error *why) {
    surface_turn_hud_off(&surface->base, why);
}

bool gl_overlay_draw(struct gl_surface *surface, const struct hud_layer *hud,
                     const struct overlay_saving *saving) {
    bool is_drawn = false;
    if (hud->may_composite && !saving && may_composite(surface)) {
        bool is_cold = composite_is_cold() && surface->overlay.composite_serial != hud->list_serial;
        struct own_span span = is_cold ? begin_setup(surface) : (struct own_span){0};
        is_drawn = composite(surface, hud);
        if (is_cold) {
            own_time_end(span);
        }
    }
    struct gl_overlay *overlay = &surface->overlay;
    int64_t *quickest_ns = &overlay->quickest_ns[overlay->renderer_serial == hud->list_serial];
    return is_drawn ||
           gl_overlay_run(surface,
                          &(struct overlay_work){draw, &(struct drawing){hud, saving}, turn_hud_off,
                                                 overlay->renderer ? quickest_ns : NULL});
}

void gl_overlay_uncover(struct gl_surface *surface, int cover_slot) {
    if (enter(surface, false)) {
        renderer_restore_covered(surface->overlay.renderer, cover_slot);
        leave(surface);
    }
}

bool gl_overlay_present(struct gl_surface *surface, const struct hud_layer *hud) {
    if (!enter(surface, false)) {
        return false;
    }
    bool has_presented = upload(surface, hud) && paint(&surface->overlay, hud, NULL) &&
                         surface->window_system->swap(surface);
    leave(surface);
    return has_presented;
}

bool gl_overlay_read(struct gl_surface *surface, const struct hud_layer *hud, struct image *image,
                     struct error *error) {
    struct gl_overlay *overlay = &surface->overlay;
    if (!enter(surface, false)) {
        return FAIL(error, "the HUD is off");
    }
    bool is_read = !hud || upload(surface, hud) || FAIL(error, "the HUD is off");
    bool is_running = is_read && hud && !hud->backdrop;
    bool is_covered = is_running && !surface->damage.has_narrow_region &&
                      paint(overlay, hud, &(struct overlay_saving){RENDERER_SPARE_SLOT});
    if (is_read && hud && hud->backdrop) {
        paint(overlay, hud, NULL);
    }
    is_read =
        is_read && renderer_read_surface(surface->base.width, surface->base.height, image, error);
    if (is_covered) {
        renderer_restore_covered(overlay->renderer, RENDERER_SPARE_SLOT);
    } else if (is_read && is_running) {
        software_paint(image, hud->list);
    }
    leave(surface);
    return is_read;
}
