#include "inject/session/parts/overlay.h"

#include "base/own_time.h"
#include "base/real_time.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/page_facts.h"
#include "inject/session/parts/process.h"

#include <stdlib.h>

enum {
    BUILDS_PER_SECOND = 15,
    COMPACT_BUILDS_PER_SECOND = 10,
};

struct overlay {
    struct atlas atlas;
    struct draw_list list;
    hotspot_list hotspots;
    struct hud_pointer pointer;
    uint64_t serial;
    int64_t built_ns;
    uint64_t built_revision;
    uint64_t seen_revision;
};

struct overlay *overlay_create(void) {
    return calloc(1, sizeof(struct overlay));
}

void overlay_destroy(struct overlay *overlay) {
    if (overlay) {
        atlas_finish(&overlay->atlas);
        draw_list_finish(&overlay->list);
        ARRAY_FINISH(&overlay->hotspots);
        free(overlay);
    }
}

bool overlay_is_stale(const struct overlay *overlay, int width, int height) {
    int rate =
        hud_state_view()->mode == MODE_COMPACT ? COMPACT_BUILDS_PER_SECOND : BUILDS_PER_SECOND;
    return overlay->built_revision != hud_state_revision() || overlay->list.width != width ||
           overlay->list.height != height ||
           real_time_ns() - overlay->built_ns >= NS_PER_SECOND / rate;
}

bool overlay_take_change(struct overlay *overlay) {
    bool has_changed = overlay->seen_revision != hud_state_revision();
    overlay->seen_revision = hud_state_revision();
    return has_changed;
}

bool overlay_build(struct overlay *overlay, const struct hud_model *model, int width, int height,
                   struct error *error) {
    const struct settings *settings = process_settings();
    int font_size = hud_font_size(width, height, settings->scale);
    if (overlay->atlas.font_size != font_size) {
        struct own_span span = own_time_begin(DISTURBED_BY_HUD_SETUP);
        atlas_finish(&overlay->atlas);
        bool has_font =
            atlas_init(&overlay->atlas, settings->font_engine, settings->font, font_size, error);
        own_time_end(span);
        if (!has_font) {
            return false;
        }
    }
    draw_list_begin(&overlay->list, &overlay->atlas, width, height);
    page_facts_update();
    pages_note_look(hud_state_view(), hud_build(&overlay->list, &overlay->hotspots, model));
    overlay->serial++;
    overlay->built_revision = hud_state_revision();
    overlay->built_ns = real_time_ns();
    return true;
}

const struct draw_list *overlay_list(const struct overlay *overlay) {
    return &overlay->list;
}

uint64_t overlay_serial(const struct overlay *overlay) {
    return overlay->serial;
}

void overlay_hide(struct overlay *overlay) {
    overlay->hotspots.count = 0;
}

const struct hotspot *overlay_hotspot_at(const struct overlay *overlay, struct hud_pointer at,
                                         unsigned kinds) {
    return at.is_here ? hotspot_at(&overlay->hotspots, at.x, at.y, kinds) : NULL;
}

void overlay_move_pointer(struct overlay *overlay, struct hud_pointer to) {
    struct hud_pointer from = overlay->pointer;
    overlay->pointer = to;
    if (to.is_here != from.is_here || to.x != from.x || to.y != from.y) {
        hud_state_invalidate();
    }
}

struct hud_pointer overlay_pointer(const struct overlay *overlay) {
    return overlay->pointer;
}
