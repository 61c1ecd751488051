/* What has happened outside the session: keys, clicks, requests, and files that are finished. */
#pragma once

#include "inject/api/surface.h"

/* Queues their commands and updates the HUD's notice, once the window has been polled. */
void events_take(struct surface *surface);
