/* This process's part among those that one launch starts. */
#pragma once

#include "inject/session/state.h"

/* At its first context. Drops the script if another process has presented already. */
void process_start(struct session *session);

/* At its first frame. Finds out whether it is the first renderer, and opens its outputs. */
void process_become_renderer(struct session *session);
