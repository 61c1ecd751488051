#include "inject/session/parts/screen.h"

#include "base/real_time.h"
#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/clock/app_clock.h"
#include "inject/input/keyboard.h"
#include "inject/session/parts/clicks.h"
#include "inject/session/parts/console.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/last_frame.h"
#include "inject/session/parts/meter.h"
#include "inject/session/parts/overlay.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/profiles.h"
#include "inject/session/parts/recording.h"
#include "profiler/device/monitor.h"
#include "render/software.h"

enum {
    MAX_SIZE_AGE_MS = 50,
    MAX_HIDDEN_SIZE_AGE_MS = 500,
};

void screen_plan(struct frame_plan *plan) {
    last_frame_note_presented();
    plan->shows_hud = hud_state_view()->mode != MODE_HIDDEN;
    plan->expects_compact_hud = hud_state_view()->mode == MODE_COMPACT;
}

void screen_update_surface(struct surface *surface) {
    bool is_hidden = hud_state_view()->mode == MODE_HIDDEN;
    int64_t max_age_ms = is_hidden ? MAX_HIDDEN_SIZE_AGE_MS : MAX_SIZE_AGE_MS;
    bool is_copied = last_frame_plan(surface);
    if (overlay_take_change(surface->overlay) || is_copied || frame_capture_is_pending() ||
        experiment_mask_effective()) {
        max_age_ms = 0;
    }
    surface->ops->update(surface, max_age_ms * NS_PER_MS);
}

static enum keyboard_state keyboard_state(const struct surface *surface) {
    if (!surface->input) {
        return KEYBOARD_ABSENT;
    }
    return keyboard_is_held() ? KEYBOARD_HELD : KEYBOARD_WITH_APP;
}

static const char *describe_clock(char *text, size_t size) {
    if (app_clock_speed() > 0) {
        return app_clock_speed() == 1 ? NULL
                                      : text_format(text, size, "speed ×%g", app_clock_speed());
    }
    return app_clock_had_to_advance() ? "paused, but the app needs its clock" : "paused";
}

static struct pixel_readout read_out(const struct overlay *overlay) {
    struct debugger *debugger = freeze_debugger();
    const struct viewer *viewer = debugger_viewer(debugger);
    int pixel[2] = {viewer->cursor[0], viewer->cursor[1]};
    bool is_there =
        clicks_find_pixel(overlay, overlay_pointer(overlay), pixel) || viewer->has_cursor;
    return is_there ? viewer_read_out(&debugger_step(debugger)->pixels, pixel[0], pixel[1])
                    : (struct pixel_readout){0};
}

static struct hud_frozen describe_frozen(const struct surface *surface) {
    struct debugger *debugger = freeze_debugger();
    debugger_update_image(debugger, freeze_display(), surface->width);
    return (struct hud_frozen){
        .summary = debugger_summary(debugger),
        .selected = debugger_selected(debugger),
        .viewer = debugger_viewer(debugger),
        .view = &debugger_step(debugger)->view,
        .readout = read_out(surface->overlay),
        .warning_count = debugger_warning_count(debugger),
        .image_width = debugger_image(debugger)->width,
        .image_height = debugger_image(debugger)->height,
        .image_problem = debugger_step(debugger)->problem.text,
    };
}

/* Builds the surface's HUD into `overlay`, which need not be the surface's own. */
static bool build(struct surface *surface, struct overlay *overlay, int width, int height,
                  struct error *error) {
    static const struct message_list no_messages;
    const struct view *view = hud_state_view();
    const struct notice *notice = hud_state_notice();
    char clock[48];
    struct hud_model model = {
        .view = view,
        .renderer = surface->device.renderer,
        .api = surface->device.api,
        .experiments = experiment_mask_of_user(),
        .keyboard = keyboard_state(surface),
        .pointer = overlay_pointer(surface->overlay),
        .clock = describe_clock(clock, sizeof clock),
        .edit_count = surface->api->count_shader_edits(),
        .is_recording = recording_is_on(),
        .notice = notice ? notice->message.text : NULL,
        .notice_is_failure = notice && notice->kind == NOTICE_FAILURE,
        .profile = profiles_latest(),
        .profile_cursor = profiles_cursor(),
        .condition = freeze_condition_describe(),
        .task = hud_state_task(),
        .shows_task_alone = diagnosing_is_on(),
        .shows_percent = process_settings()->units == UNITS_SETTING_PERCENT,
        .verdict = diagnosing_verdict(),
        .style = &process_settings()->style,
        .messages = view->mode == MODE_CONSOLE ? console_messages() : &no_messages,
    };
    meter_describe(surface, &model);
    struct hud_frozen frozen;
    if (freeze_is_on()) {
        frozen = describe_frozen(surface);
        model.frozen = &frozen;
        model.legend = &debugger_step(freeze_debugger())->legend;
    }
    struct device_loads device_loads;
    if (view_shows_unit_loads(view)) {
        device_monitor_read(surface->device.renderer, surface->device.has_nvml, &device_loads);
        model.device_loads = &device_loads;
    }
    return overlay_build(overlay, &model, width, height, error);
}

/* False if the HUD is off. */
static bool rebuild(struct surface *surface) {
    struct error error;
    if (!surface->hud_is_off &&
        !build(surface, surface->overlay, surface->width, surface->height, &error)) {
        surface_turn_hud_off(surface, &error);
    }
    return !surface->hud_is_off;
}

static struct hud_layer layer_of(const struct surface *surface) {
    return (struct hud_layer){
        .list = overlay_list(surface->overlay),
        .list_serial = overlay_serial(surface->overlay),
        .backdrop = freeze_is_on() ? debugger_image(freeze_debugger()) : NULL,
        .backdrop_serial = freeze_is_on() ? debugger_image_revision(freeze_debugger()) : 0,
        .may_composite = hud_state_view()->mode == MODE_COMPACT && process_settings()->composite,
    };
}

/* Says whether it may have drawn. */
static bool draw_running(struct surface *surface) {
    /* The HUD's own rendering would pass for the app's, so a diagnosis draws as little as it can.
     */
    if (hud_state_view()->mode == MODE_HIDDEN ||
        (diagnosing_times_calls(surface) && !surface->native.is_window)) {
        overlay_hide(surface->overlay);
        return false;
    }
    if (surface->hud_is_off || !surface->width || !surface->ops->can_draw_hud(surface) ||
        (overlay_is_stale(surface->overlay, surface->width, surface->height) &&
         !rebuild(surface))) {
        return false;
    }
    struct hud_layer hud = layer_of(surface);
    surface->ops->draw_hud(surface, &hud);
    return true;
}

void screen_draw_running(struct surface *surface) {
    last_frame_keep(surface);
    last_frame_note_hud(surface, draw_running(surface) ? overlay_list(surface->overlay) : NULL);
}

/* A frame that was drawn under other experiments is not what the HUD would say that it is. */
static bool is_up_to_date(const struct surface *surface) {
    return surface->report.experiments == experiment_mask_effective();
}

bool screen_show_idle(struct surface *surface) {
    if (!surface->native.is_window || surface->hud_is_off || !last_frame_take_change(surface)) {
        return true;
    }
    if (!surface->width || !rebuild(surface) ||
        !last_frame_show(surface, overlay_list(surface->overlay))) {
        return false;
    }
    keyboard_note_frame();
    return is_up_to_date(surface);
}

bool screen_has_last_frame(void) {
    struct surface *surface = last_frame_surface(0);
    return surface && process_options()->frame_end == FRAME_END_SWAP && is_up_to_date(surface) &&
           last_frame_is_at_hand(surface);
}

static bool read_last_frame(bool has_hud, struct image *image, struct error *error) {
    struct surface *surface = last_frame_surface(0);
    if (has_hud && !rebuild(surface)) {
        return FAIL(error, "the HUD is off");
    }
    return last_frame_paint(surface, has_hud ? overlay_list(surface->overlay) : NULL, image) ||
           FAIL(error, "the last frame has no picture of the window's size");
}

bool screen_present_frozen(struct surface *surface) {
    if (!rebuild(surface)) {
        return false;
    }
    struct hud_layer hud = layer_of(surface);
    return surface->ops->present_frozen(surface, &hud);
}

static bool is_offscreen(const struct surface *surface) {
    return process_options()->frame_end != FRAME_END_SWAP &&
           surface->ops->is_offscreen(surface, freeze_is_on());
}

/* A command's time is taken out of the frame, so the read-back must not wait for the app's work. */
static void wait_for_drawing(const struct surface *surface) {
    if (!freeze_is_on()) {
        surface->api->wait_idle();
    }
}

bool screen_read_target(struct surface *surface, struct image *image, struct error *error) {
    if (!surface) {
        return read_last_frame(false, image, error);
    }
    wait_for_drawing(surface);
    if (freeze_is_on()) {
        return debugger_read_target(freeze_debugger(), experiment_mask_effective(), image, error);
    }
    return is_offscreen(surface) ? surface->ops->read_offscreen(surface, image, error)
                                 : surface->ops->read_pixels(surface, NULL, image, error);
}

/* For a frame that is on no surface, the HUD is painted in main memory. */
static bool paint_over(struct surface *surface, struct image *image, struct error *error) {
    struct overlay *overlay = overlay_create();
    bool is_built = overlay ? build(surface, overlay, image->width, image->height, error)
                            : FAIL(error, "out of memory");
    if (is_built) {
        software_paint(image, overlay_list(overlay));
    }
    overlay_destroy(overlay);
    return is_built;
}

bool screen_read(struct surface *surface, struct image *image, struct error *error) {
    if (!surface) {
        return read_last_frame(hud_state_view()->mode != MODE_HIDDEN, image, error);
    }
    if (freeze_is_on()) {
        debugger_find_warnings(freeze_debugger());
    }
    if (is_offscreen(surface)) {
        return screen_read_target(surface, image, error) && paint_over(surface, image, error);
    }
    if (hud_state_view()->mode == MODE_HIDDEN && !freeze_is_on()) {
        return screen_read_target(surface, image, error);
    }
    wait_for_drawing(surface);
    if (!rebuild(surface)) {
        return FAIL(error, "the HUD is off");
    }
    struct hud_layer hud = layer_of(surface);
    return surface->ops->read_pixels(surface, &hud, image, error);
}
