/* Following the shader files that a person is editing. */
#pragma once

#include "inject/session/state.h"

/* Loads those that have been saved since the last look. A frame must be frozen. */
void editing_follow_files(struct session *session);
