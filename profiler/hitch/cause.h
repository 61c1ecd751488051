/* Naming the cause of a hitch, or none where no one cause holds most of its excess. */
#pragma once

#include "profiler/hitch/slow_frame.h"

/* `gpu_excess_ms` is what timer queries have shown the GPU to take beyond its usual time. */
struct hitch cause_find(const struct slow_frame *frame, double gpu_excess_ms);
