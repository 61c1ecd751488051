/* Captured calls, with their arguments as a person would write them. */
#pragma once

#include "frame_debugger/gl/frame.h"

enum {
    CALL_MAX_ARGUMENTS = 16
};

struct call_argument {
    const char *name;
    char text[280];
};

/* NULL for a step of vhud's own. */
const char *call_name(const struct frame_call *call);

/* Returns how many there are. */
size_t call_arguments(const struct frame_call *call, struct call_argument *arguments);

/* "glBindTexture(GL_TEXTURE_2D, 7)". Returns `text`. */
const char *call_describe(const struct frame_call *call, char *text, size_t size);

/* Its first numbers, those in lists included. The rest of `numbers` is left alone. */
void call_numbers(const struct frame_call *call, double *numbers, size_t max);

/* The first of the calls that follow the draw before this one. */
size_t call_first_before(const struct frame *frame, const struct frame_event *draw);
