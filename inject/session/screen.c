#include "inject/session/screen.h"

#include "base/real_time.h"
#include "gl/context.h"
#include "gl/edits.h"
#include "inject/clock/app_clock.h"
#include "inject/gl/damage.h"
#include "inject/gl/offscreen.h"
#include "inject/input/keyboard.h"
#include "inject/session/clicks.h"
#include "inject/session/diagnosing.h"
#include "profiler/device/monitor.h"

void screen_notify(struct session *session, bool is_failure, const char *format, ...) {
    const int64_t seconds = is_failure ? 8 : 4;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(session->notice.text.text, sizeof session->notice.text.text, format, arguments);
    va_end(arguments);
    session->notice.is_failure = is_failure;
    session->notice.until_ns = real_time_ns() + seconds * NS_PER_SECOND;
    session->revision++;
}

void screen_expire_notice(struct session *session) {
    if (session->notice.until_ns && real_time_ns() >= session->notice.until_ns) {
        session->notice.until_ns = 0;
        session->revision++;
    }
}

static enum keyboard_state keyboard_state(const struct session *session) {
    if (!session->surface->input) {
        return KEYBOARD_ABSENT;
    }
    return keyboard_is_held() ? KEYBOARD_HELD : KEYBOARD_WITH_APP;
}

/* What the content points to. */
struct gathered {
    struct hud_frozen frozen;
    char clock[48];
    struct device_loads device;
};

static const char *describe_clock(char *text, size_t size) {
    if (app_clock_speed() > 0) {
        return app_clock_speed() == 1 ? NULL
                                      : text_format(text, size, "speed ×%g", app_clock_speed());
    }
    return app_clock_had_to_advance() ? "paused, but the app needs its clock" : "paused";
}

static struct pixel_readout read_out(const struct session *session) {
    struct debugger *frozen = session->frozen;
    const struct viewer *viewer = debugger_viewer(frozen);
    int pixel[2] = {viewer->cursor[0], viewer->cursor[1]};
    bool is_there =
        clicks_find_pixel(session, session->surface->overlay.pointer, pixel) || viewer->has_cursor;
    return is_there ? viewer_read_out(&debugger_step(frozen)->pixels, pixel[0], pixel[1])
                    : (struct pixel_readout){0};
}

static struct hud_frozen gather_frozen(struct session *session) {
    struct debugger *frozen = session->frozen;
    debugger_update_image(frozen, session_display(session), session->surface->width);
    return (struct hud_frozen){
        .summary = debugger_summary(frozen),
        .selected = debugger_selected(frozen),
        .viewer = debugger_viewer(frozen),
        .view = &debugger_step(frozen)->view,
        .readout = read_out(session),
        .warning_count = debugger_warning_count(frozen),
        .image_width = debugger_image(frozen)->width,
        .image_height = debugger_image(frozen)->height,
        .image_problem = debugger_step(frozen)->problem.text,
    };
}

static struct overlay_content gather(struct session *session, struct gathered *gathered) {
    struct meter *meter = &session->surface->meter;
    if (session->view.mode == MODE_CONSOLE) {
        message_list_update(&session->messages);
    }
    if (view_shows(&session->view, PANEL_CALLS)) {
        call_table_sort(&meter->calls, session->view.call_order);
    }
    struct overlay_content content = {
        .model =
            {
                .view = &session->view,
                .renderer = session->surface->renderer,
                .api = session->surface->api,
                .history = &session->surface->history,
                .experiments = diagnosing_is_on(session) ? 0 : capture_live_experiments,
                .spared_draws = meter->spared_draws,
                .keyboard = keyboard_state(session),
                .pointer = session->surface->overlay.pointer,
                .clock = describe_clock(gathered->clock, sizeof gathered->clock),
                .edit_count = gl_edits_exist() ? gl_edits_count() : 0,
                .is_recording = session_is_recording(session),
                .notice = session->notice.until_ns ? session->notice.text.text : NULL,
                .notice_is_failure = session->notice.is_failure,
                .profile = session->profile,
                .profile_cursor = session->profile_cursor,
                .task = session->task,
                .unit_loads = &session->surface->sampler.loads,
                .shows_percent = session->options.settings.units == UNITS_SETTING_PERCENT,
                .verdict = session->verdict.frame ? &session->verdict : NULL,
                .style = &session->options.settings.style,
                .limit =
                    likely_limit_find(&meter->timed_frames, session->surface->native.is_window),
                .elapsed_s = ns_to_ms(session->surface->presented_run_ns) / 1000,
                .calls = &meter->calls,
                .scopes = &meter->scopes,
                .memory = &meter->memory,
                .legend = &meter->legend,
                .messages = &session->messages,
            },
        .settings = &session->options.settings,
        .revision = session->revision,
    };
    if (session_is_frozen(session)) {
        gathered->frozen = gather_frozen(session);
        content.model.frozen = &gathered->frozen;
        content.model.legend = &debugger_step(session->frozen)->legend;
        content.backdrop = debugger_image(session->frozen);
        content.backdrop_revision = debugger_image_revision(session->frozen);
    }
    if (view_shows_unit_loads(&session->view)) {
        device_monitor_read(session->surface->renderer,
                            gl_current && gl_current->quirks.reports_load_by_nvml,
                            &gathered->device);
        content.model.device_loads = &gathered->device;
    }
    if (!content.model.notice && session->shader_problem.text[0]) {
        content.model.notice = session->shader_problem.text;
        content.model.notice_is_failure = true;
    }
    return content;
}

void screen_draw_running(struct session *session) {
    struct gathered gathered;
    struct overlay_content content = gather(session, &gathered);
    damage_draw_hud(session->surface, &content);
}

bool screen_present_frozen(struct session *session) {
    struct gathered gathered;
    struct overlay_content content = gather(session, &gathered);
    damage_spoil_buffers(session->surface);
    return overlay_present(session->surface, &content);
}

bool screen_read_target(struct session *session, struct image *image, struct error *error) {
    session->surface->is_held_up = true;
    if (!session_is_frozen(session)) {
        return offscreen_holds_frame(session) ? offscreen_read(image, error)
                                              : overlay_read(session->surface, NULL, image, error);
    }
    return debugger_read_target(session->frozen, capture_live_experiments, image, error);
}

bool screen_read(struct session *session, struct image *image, struct error *error) {
    if (session_is_frozen(session)) {
        debugger_find_warnings(session->frozen);
    }
    struct gathered gathered;
    struct overlay_content content = gather(session, &gathered);
    if (offscreen_holds_frame(session)) {
        return screen_read_target(session, image, error) &&
               overlay_paint_image(&content, image, error);
    }
    bool shows_nothing = session->view.mode == MODE_HIDDEN && !content.backdrop;
    return overlay_read(session->surface, shows_nothing ? NULL : &content, image, error);
}
