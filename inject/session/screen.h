/* The session as the HUD shows it. */
#pragma once

#include "inject/session/state.h"

/* A line that stays for a few seconds. */
PRINTF_LIKE(3)
void screen_notify(struct session *session, bool is_failure, const char *format, ...);
void screen_expire_notice(struct session *session);

void screen_draw_running(struct session *session);
bool screen_present_frozen(struct session *session);

/* With the HUD, and without it. */
bool screen_read(struct session *session, struct image *image, struct error *error);
bool screen_read_target(struct session *session, struct image *image, struct error *error);
