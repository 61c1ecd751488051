#include "inject/session/parts/hud_state.h"

#include "base/real_time.h"
#include "inject/control/status.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/process.h"

#include <assert.h>

enum {
    INFO_SHOWN_S = 4,
    FAILURE_SHOWN_S = 8,
};

static struct view view;
static uint64_t revision = 1;
static struct notice notice;
static int64_t notice_expires_ns; /* 0 for no notice */
static struct notice problem = {NOTICE_FAILURE};
static struct hud_task current_task;
static const char *waiting_label;

void hud_state_reset_view(void) {
    view = view_default(process_settings()->mode, process_settings()->panels);
    hud_state_invalidate();
}

struct view *hud_state_view(void) {
    assert(session_is_locked());
    return &view;
}

void hud_state_invalidate(void) {
    assert(session_is_locked());
    revision++;
}

uint64_t hud_state_revision(void) {
    return revision;
}

void hud_state_notify(enum notice_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(notice.message.text, sizeof notice.message.text, format, arguments);
    va_end(arguments);
    notice.kind = kind;
    notice_expires_ns =
        real_time_ns() + (kind == NOTICE_FAILURE ? FAILURE_SHOWN_S : INFO_SHOWN_S) * NS_PER_SECOND;
    hud_state_invalidate();
}

void hud_state_dismiss_notice(void) {
    notice_expires_ns = 0;
    hud_state_invalidate();
}

void hud_state_expire_notice(void) {
    if (notice_expires_ns && real_time_ns() >= notice_expires_ns) {
        hud_state_dismiss_notice();
    }
}

void hud_state_set_problem(const char *text) {
    error_format(&problem.message, "%s", text ? text : "");
    hud_state_invalidate();
}

const struct notice *hud_state_notice(void) {
    if (notice_expires_ns) {
        return &notice;
    }
    return problem.message.text[0] ? &problem : NULL;
}

static void publish_task(void) {
    struct hud_task task = hud_state_task();
    status_set_task(task.label, task.progress);
}

void hud_state_set_task(struct hud_task task) {
    current_task = task;
    publish_task();
}

struct hud_task hud_state_task(void) {
    return waiting_label ? (struct hud_task){waiting_label, current_task.progress} : current_task;
}

void hud_state_set_waiting(const char *label) {
    waiting_label = label;
    publish_task();
    hud_state_invalidate();
}
