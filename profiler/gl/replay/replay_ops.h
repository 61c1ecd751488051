/* The replay profiler's work in GL. The frame's contexts are guarded during each call. */
#pragma once

#include "profiler/replay/replay_ops.h"

extern const struct replay_ops gl_replay_ops;
