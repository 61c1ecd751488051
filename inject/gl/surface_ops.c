#include "inject/gl/surface_ops.h"

#include "base/real_time.h"
#include "frame_debugger/picture.h"
#include "gl/copy/pixels.h"
#include "gl/guard.h"
#include "inject/gl/damage.h"
#include "inject/gl/kept_frame.h"
#include "inject/gl/overlay.h"
#include "inject/gl/timing.h"

/* On X11 the size costs round trips. Pixels that are saved for the app need the exact one. */
static bool may_keep_size(const struct gl_surface *surface, int64_t max_age_ns) {
    enum native_kind kind = surface->base.native.kind;
    return (kind == NATIVE_XLIB || kind == NATIVE_XCB) && !surface->keeps_contents &&
           !surface->damage.app_asks_age && real_time_ns() - surface->refreshed_ns < max_age_ns;
}

static void update(struct surface *base, int64_t max_age_ns) {
    struct gl_surface *surface = gl_surface_of(base);
    if (surface == gl_surface_current || !gl_surface_current) {
        gl_surface_identify(surface);
    }
    damage_repair(surface);
    kept_frame_withdraw(base);
    if (!may_keep_size(surface, max_age_ns)) {
        surface->window_system->refresh(surface);
        surface->refreshed_ns = real_time_ns();
    }
}

static bool can_draw_hud(const struct surface *base) {
    return damage_can_draw_hud(gl_surface_of(base));
}

static void draw_hud(struct surface *base, const struct hud_layer *hud) {
    damage_draw_hud(gl_surface_of(base), hud);
}

static bool present_frozen(struct surface *base, const struct hud_layer *hud) {
    damage_invalidate_buffers(gl_surface_of(base));
    return gl_overlay_present(gl_surface_of(base), hud);
}

static bool read_pixels(struct surface *base, const struct hud_layer *hud, struct image *image,
                        struct error *error) {
    return gl_overlay_read(gl_surface_of(base), hud, image, error);
}

static bool is_offscreen(const struct surface *base, bool is_frozen) {
    (void)base;
    return !gl_surface_current ||
           (!is_frozen && gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER));
}

/* The first colour attachment of the framebuffer that is bound. */
static bool read_offscreen(struct surface *base, struct image *image, struct error *error) {
    (void)base;
    struct gl_guard guard = gl_guard_begin();
    struct attachment target = attachment_read(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    struct gl_level level;
    struct pixels pixels = {0};
    bool is_read = ((target.object.name && attachment_level(&target, &level)) ||
                    FAIL(error, "the frame ends with no colour target bound")) &&
                   pixels_read(&pixels, &target, &level, error) &&
                   (picture_make(image, &pixels, CHANNEL_RGB) || FAIL(error, "out of memory"));
    pixels_finish(&pixels);
    gl_guard_end(guard);
    return is_read;
}

static void set_frozen(struct surface *base, bool is_frozen) {
    struct gl_surface *surface = gl_surface_of(base);
    surface->window_system->set_frozen(surface, is_frozen);
}

static int swap_interval(struct surface *base) {
    struct gl_surface *surface = gl_surface_of(base);
    bool has_one = base->native.is_window && surface == gl_surface_current;
    return has_one ? surface->window_system->swap_interval(surface) : 0;
}

static void set_vsync_off(struct surface *base, bool is_off) {
    struct gl_surface *surface = gl_surface_of(base);
    if ((is_off || surface->vsync_is_off) && base->native.is_window &&
        surface == gl_surface_current) {
        surface->window_system->set_vsync_off(surface, is_off);
        surface->vsync_is_off = is_off;
    }
}

static void end_present(struct surface *base, bool has_succeeded) {
    gl_surface_of(base)->has_native_fence = false;
    damage_after_swap(gl_surface_of(base), has_succeeded);
    timing_take_own_work();
}

const struct surface_ops gl_surface_ops = {
    .update = update,
    .can_draw_hud = can_draw_hud,
    .draw_hud = draw_hud,
    .present_frozen = present_frozen,
    .read_pixels = read_pixels,
    .keep_frame = kept_frame_copy,
    .stop_keeping = kept_frame_release,
    .read_kept_frame = kept_frame_read,
    .show_picture = kept_frame_show,
    .leave_window = kept_frame_leave_window,
    .is_offscreen = is_offscreen,
    .read_offscreen = read_offscreen,
    .set_frozen = set_frozen,
    .swap_interval = swap_interval,
    .set_vsync_off = set_vsync_off,
    .end_present = end_present,
};
