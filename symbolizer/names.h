/* Answers REQUEST_NAMES. */
#pragma once

#include "base/bytes.h"

void names_serve(struct cursor *request, struct text *answer);
