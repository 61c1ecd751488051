/* What the HUD shows apart from measurements: the view, a notice, and a task's progress. */
#pragma once

#include "hud/hud.h"

/* As the settings have it. */
void hud_state_reset_view(void);
struct view *hud_state_view(void);

/* The revision changes whenever the HUD must be rebuilt at once. It is never 0. */
void hud_state_invalidate(void);
uint64_t hud_state_revision(void);

enum notice_kind {
    NOTICE_INFO,
    NOTICE_FAILURE,
};

struct notice {
    enum notice_kind kind;
    struct error message;
};

/* A line that stays for a few seconds. */
PRINTF_LIKE(2) void hud_state_notify(enum notice_kind kind, const char *format, ...);
void hud_state_dismiss_notice(void);
void hud_state_expire_notice(void);

/* A failure that shows until it is cleared with NULL, whenever there is no other notice. */
void hud_state_set_problem(const char *text);

/* NULL for none. */
const struct notice *hud_state_notice(void);

/* The label is borrowed. */
void hud_state_set_task(struct hud_task task);
struct hud_task hud_state_task(void);

/* Takes the place of the task's label, until it is cleared with NULL. */
void hud_state_set_waiting(const char *label);
