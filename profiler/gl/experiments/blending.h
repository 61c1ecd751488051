/* Changing the blending for one draw. Each draw buffer gets its own state back. */
#pragma once

#include "gl/blend.h"

struct saved_blending {
    unsigned enabled; /* a bit for each draw buffer */
    bool adds;
    bool had_srgb;
    struct gl_blend blend;
};

struct saved_blending blending_turn_off(void);

/* The first draw buffer adds what is written, with no sRGB encoding where that can be helped. */
struct saved_blending blending_add(void);

void blending_restore(const struct saved_blending *saved);
