/* What the C in gl/notes.txt may call. */
#pragma once

#include "inject/session/capture.h"
#include "inject/session/listening.h"
#include "profiler/advice/audit.h"
#include "profiler/usage/usage.h"
