/* Answers REQUEST_UNWIND. */
#pragma once

#include "base/bytes.h"

void unwinding_serve(struct cursor *request, struct text *answer);
