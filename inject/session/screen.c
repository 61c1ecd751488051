#include "inject/session/screen.h"

#include "base/real_time.h"
#include "inject/input/keyboard.h"
#include "inject/session/damage.h"
#include "inject/session/offscreen.h"

#include <string.h>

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
    if (!session->surface->route) {
        return KEYBOARD_ABSENT;
    }
    return keyboard_is_held() ? KEYBOARD_HELD : KEYBOARD_WITH_APP;
}

/* The content points into `shown`. */
static struct overlay_content gather(struct session *session, struct hud_frozen *shown) {
    struct overlay_content content = {
        .model =
            {
                .view = &session->view,
                .renderer = session->surface->renderer,
                .api = session->surface->api,
                .history = &session->surface->history,
                .experiments = capture_live_experiments,
                .keyboard = keyboard_state(session),
                .pointer = session->surface->overlay.pointer,
                .notice = session->notice.until_ns ? session->notice.text.text : NULL,
                .notice_is_failure = session->notice.is_failure,
                .profile = session->profile,
                .profile_cursor = session->profile_cursor,
            },
        .settings = &session->options.settings,
        .revision = session->revision,
    };
    if (session_is_frozen(session)) {
        struct frozen *frozen = &session->frozen;
        frozen_update_image(frozen, capture_live_experiments);
        *shown = (struct hud_frozen){
            .summary = frozen_summary(frozen),
            .selected = frozen->selected,
            .details = &frozen->details,
            .image_width = frozen->image.width,
            .image_height = frozen->image.height,
            .image_problem = frozen->image_problem.text,
            .is_profiling = session->is_profiling,
            .progress = session->progress,
        };
        content.model.frozen = shown;
        content.backdrop = &frozen->image;
        content.backdrop_revision = frozen->image_revision;
    }
    return content;
}

void screen_draw_running(struct session *session) {
    struct hud_frozen shown;
    struct overlay_content content = gather(session, &shown);
    damage_draw_hud(session->surface, &content);
}

bool screen_present_frozen(struct session *session) {
    struct hud_frozen shown;
    struct overlay_content content = gather(session, &shown);
    damage_spoil_buffers(session->surface);
    return overlay_present(session->surface, &content);
}

bool screen_read_target(struct session *session, struct image *image, struct error *error) {
    struct frozen *frozen = &session->frozen;
    session->surface->is_held_up = true;
    if (!session_is_frozen(session)) {
        return offscreen_holds_frame(session) ? offscreen_read(image, error)
                                              : overlay_read(session->surface, NULL, image, error);
    }
    if (!frozen_update_image(frozen, capture_live_experiments)) {
        return FAIL(error, "%s", frozen->image_problem.text);
    }
    if (!image_allocate(image, frozen->image.width, frozen->image.height)) {
        return FAIL(error, "out of memory");
    }
    memcpy(image->pixels, frozen->image.pixels, (size_t)image->width * image->height * 4);
    return true;
}

bool screen_read(struct session *session, struct image *image, struct error *error) {
    struct hud_frozen shown;
    struct overlay_content content = gather(session, &shown);
    if (offscreen_holds_frame(session)) {
        return screen_read_target(session, image, error) &&
               overlay_paint_image(&content, image, error);
    }
    bool shows_nothing = session->view.mode == MODE_HIDDEN && !content.backdrop;
    return overlay_read(session->surface, shows_nothing ? NULL : &content, image, error);
}
