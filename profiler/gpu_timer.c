#include "profiler/gpu_timer.h"

static const char *const timer_names[] = {"auto", "query", "finish"};
const struct choices timer_choices = CHOICES("timer", timer_names);
