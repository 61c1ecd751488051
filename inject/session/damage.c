#include "inject/session/damage.h"

#include "inject/session/watch.h"

enum {
    OLDEST_AGE = 63
};

static bool has_age(uint64_t mask, unsigned age) {
    return mask >> MIN_OF(age, (unsigned)OLDEST_AGE) & 1;
}

static int slot_for_age(const struct damage *damage, unsigned age) {
    return (int)((damage->swaps - age) % RENDERER_COVER_SLOTS);
}

static void set_age_to_repair(struct damage *damage, unsigned age) {
    watch_change(damage->age_to_repair, age);
    damage->age_to_repair = age;
}

unsigned damage_buffer_age(struct surface *surface, unsigned age) {
    struct damage *damage = &surface->damage;
    damage->app_asks_age = true;
    if (age == 0 || damage->is_repaired || surface->keeps_contents ||
        !has_age(damage->marked, age)) {
        return age;
    }
    /* Once the app has drawn, the old pixels would cover its new ones. */
    if (age > RENDERER_COVER_SLOTS || !has_age(damage->saved, age) || surface->overlay.has_failed ||
        tally_has_draws()) {
        return 0;
    }
    set_age_to_repair(damage, age);
    return age;
}

void damage_repair(struct surface *surface) {
    struct damage *damage = &surface->damage;
    unsigned age = damage->age_to_repair;
    if (age) {
        set_age_to_repair(damage, 0);
        overlay_uncover(surface, slot_for_age(damage, age));
        damage->is_repaired = true;
    }
}

bool damage_widens_region(struct surface *surface, bool may_draw_hud) {
    surface->damage.has_narrow_region = !may_draw_hud && !surface->damage.age_to_repair;
    return !surface->damage.has_narrow_region;
}

bool damage_covers_all(const struct surface *surface) {
    return has_age(surface->damage.marked, 0) || has_age(surface->damage.marked, 1);
}

void damage_draw_hud(struct surface *surface, const struct overlay_content *content) {
    struct damage *damage = &surface->damage;
    bool saves = surface->keeps_contents || damage->app_asks_age;
    int slot = surface->keeps_contents ? 0 : slot_for_age(damage, 0);
    if (!damage->has_narrow_region && overlay_draw(surface, content, saves ? slot : -1)) {
        damage->marked |= 1;
        damage->saved |= saves;
    }
}

void damage_after_swap(struct surface *surface, bool succeeded) {
    struct damage *damage = &surface->damage;
    if (succeeded && surface->keeps_contents && has_age(damage->saved, 0)) {
        overlay_uncover(surface, 0);
    }
    /* The oldest bit stands for all that are older still. */
    damage->marked = damage->marked << 1 | (damage->marked & UINT64_C(1) << OLDEST_AGE);
    damage->saved = surface->keeps_contents ? 0 : damage->saved << 1;
    damage->swaps++;
    damage->is_repaired = false;
    damage->has_narrow_region = false;
}

void damage_spoil_buffers(struct surface *surface) {
    surface->damage.marked = ~UINT64_C(0);
    surface->damage.saved = 0;
    surface->damage.has_narrow_region = false;
}
