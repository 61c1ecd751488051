/* A draw's call stack as the inspectors list it. */
#pragma once

#include "frame_debugger/inspector_rows.h"
#include "frame_debugger/origins.h"

/* The function that issued it and any caller that tells it apart, each with its source line. */
void stack_rows_add_summary(struct inspector_rows *table, const struct origin *origin);

/* Every site, and then why any lack names. Both accept NULL for a draw without a stack. */
void stack_rows_add_all(struct inspector_rows *table, const struct origin *origin);
