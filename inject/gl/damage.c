#include "inject/gl/damage.h"

#include "base/guest.h"
#include "base/log.h"
#include "base/slow_path.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/overlay.h"

#include <assert.h>

enum {
    OLDEST_AGE = 63
};

static atomic_bool is_hud_expected;

void damage_expect_hud(bool is_expected) {
    is_hud_expected = is_expected;
}

/* On the frame that is under way. */
static bool vhud_may_draw(void) {
    return is_hud_expected || capture_request_is_pending();
}

static bool has_age(uint64_t mask, unsigned age) {
    return mask >> MIN_OF(age, (unsigned)OLDEST_AGE) & 1;
}

static bool has_one_buffer(const struct gl_surface *surface) {
    return surface->keeps_contents || surface->is_single_buffered;
}

bool damage_keeps_pixels(const struct gl_surface *surface) {
    return has_one_buffer(surface) || surface->damage.app_asks_age;
}

static int slot_for_age(const struct gl_surface *surface, unsigned age) {
    return has_one_buffer(surface) ? 0
                                   : (int)((surface->damage.swaps - age) % RENDERER_COVER_SLOTS);
}

static void set_age_to_repair(struct damage *damage, unsigned age) {
    slow_path_change(damage->age_to_repair, age);
    damage->age_to_repair = age;
}

/* Where the driver discards the region, widening it loses pixels that only a copy can give back. */
static bool needs_repair(const struct gl_surface *surface, unsigned age) {
    return has_age(surface->damage.marked, age) ||
           (surface->discards_damage_region && vhud_may_draw());
}

/* Once the app has drawn, the old pixels would cover its new ones. */
static bool can_repair(const struct gl_surface *surface, unsigned age) {
    return age <= RENDERER_COVER_SLOTS && has_age(surface->damage.saved, age) &&
           !surface->base.hud_is_off && !tally_has_draws();
}

unsigned damage_buffer_age(struct gl_surface *surface, unsigned age) {
    struct damage *damage = &surface->damage;
    damage->app_asks_age = true;
    if (damage->is_repaired || damage->has_narrow_region || has_one_buffer(surface)) {
        return age;
    }
    damage->is_age_zero |= age == 0;
    if (!damage->is_age_zero && needs_repair(surface, age)) {
        damage->is_age_zero = !can_repair(surface, age);
        set_age_to_repair(damage, damage->is_age_zero ? 0 : age);
    }
    return damage->is_age_zero ? 0 : age;
}

static void repair(void *data) {
    struct gl_surface *surface = data;
    int slot = slot_for_age(surface, surface->damage.age_to_repair);
    set_age_to_repair(&surface->damage, 0);
    gl_overlay_uncover(surface, slot);
    surface->damage.is_repaired = true;
}

void damage_repair(struct gl_surface *surface) {
    if (surface->damage.age_to_repair) {
        guest_run(repair, surface);
    }
}

static bool clears_whole_window(void) {
    GLboolean mask[4] = {0};
    struct gl_guard guard = gl_guard_begin();
    gl_GetBooleanv(GL_COLOR_WRITEMASK, mask);
    bool is_whole = mask[0] && mask[1] && mask[2] && mask[3] && !gl_IsEnabled(GL_SCISSOR_TEST) &&
                    !gl_IsEnabled(GL_RASTERIZER_DISCARD) &&
                    !gl_get_integer(GL_FRAMEBUFFER_BINDING) &&
                    gl_get_integer(GL_DRAW_BUFFER0) != GL_NONE;
    gl_guard_end(guard);
    return is_whole;
}

void damage_before_clear(struct gl_surface *surface, GLbitfield mask) {
    if (surface->damage.age_to_repair && (mask & GL_COLOR_BUFFER_BIT) &&
        !gl_hazards(GL_HAZARDS_OF_ANY_CALL | GL_HAZARD_NO_ERROR) && clears_whole_window()) {
        set_age_to_repair(&surface->damage, 0);
    }
}

enum damage_region damage_choose_region(struct gl_surface *surface, bool is_narrow) {
    struct damage *damage = &surface->damage;
    if (damage->is_repaired) {
        return DAMAGE_REGION_UNSET;
    }
    bool may_widen = !surface->discards_damage_region || damage->is_age_zero;
    if (damage->age_to_repair || (may_widen && vhud_may_draw())) {
        return DAMAGE_REGION_WHOLE;
    }
    damage->has_narrow_region |= is_narrow;
    return DAMAGE_REGION_AS_GIVEN;
}

void damage_before_swap(struct gl_surface *surface) {
    if (surface && surface->damage.has_narrow_region) {
        capture_request_give_up("it has promised to draw only within a damage region");
    }
}

bool damage_covers_all(const struct gl_surface *surface) {
    return has_age(surface->damage.marked, 0) || has_age(surface->damage.marked, 1);
}

static void draw_and_save(struct gl_surface *surface, const struct hud_layer *hud) {
    struct damage *damage = &surface->damage;
    const struct overlay_saving saving = {
        slot_for_age(surface, 0), surface->discards_damage_region && !has_one_buffer(surface)};
    if (gl_overlay_draw(surface, hud, &saving)) {
        damage->marked |= 1;
        damage->saved |= 1;
        /* It is on show from now on, and so must stay until the app touches the window again. */
        set_age_to_repair(damage, surface->is_single_buffered);
    } else if (surface->overlay.cannot_save && has_one_buffer(surface) &&
               surface->base.native.is_window) {
        log_message(
            "the HUD is not drawn: the window keeps its pixels, and the driver could not "
            "put back those under the HUD exactly");
    }
}

bool damage_can_draw_hud(const struct gl_surface *surface) {
    return !surface->damage.has_narrow_region && !surface->has_unseen_front &&
           !(has_one_buffer(surface) && surface->overlay.cannot_save);
}

void damage_draw_hud(struct gl_surface *surface, const struct hud_layer *hud) {
    struct damage *damage = &surface->damage;
    assert(damage_can_draw_hud(surface));
    if (damage_keeps_pixels(surface) && !surface->overlay.cannot_save) {
        draw_and_save(surface, hud);
    }
    bool is_saving = damage->app_asks_age && !surface->overlay.cannot_save;
    if (!has_one_buffer(surface) && !is_saving && gl_overlay_draw(surface, hud, NULL)) {
        damage->marked |= 1;
    }
}

void damage_after_swap(struct gl_surface *surface, bool succeeded) {
    struct damage *damage = &surface->damage;
    if (!surface->is_single_buffered && (surface->keeps_contents || !succeeded) &&
        has_age(damage->saved, 0)) {
        gl_overlay_uncover(surface, slot_for_age(surface, 0));
        damage->saved &= ~UINT64_C(1);
    }
    /* A swap that fails is no frame boundary, and the buffers keep their ages. */
    if (!succeeded) {
        return;
    }
    /* The oldest bit stands for all that are older still. */
    damage->marked = damage->marked << 1 | (damage->marked & UINT64_C(1) << OLDEST_AGE);
    damage->saved = has_one_buffer(surface) ? 0 : damage->saved << 1;
    damage->swaps++;
    damage->is_repaired = false;
    damage->is_age_zero = false;
    damage->has_narrow_region = false;
}

void damage_invalidate_buffers(struct gl_surface *surface) {
    surface->damage.marked = ~UINT64_C(0);
    surface->damage.saved = 0;
    surface->damage.has_narrow_region = false;
}

void damage_invalidate_front(struct gl_surface *surface) {
    const uint64_t front = 1 << 1;
    surface->damage.marked |= front;
    surface->damage.saved &= ~front;
}
