/* Getting the API ready for the experiments that are on, or soon will be. */
#pragma once

#include "inject/api/frame.h"

void experimenting_plan(struct frame_plan *plan);
