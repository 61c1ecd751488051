/* Confining the app's draws to a box for a while. */
#pragma once

#include "gl/driver.h"

struct saved_scissor {
    bool is_enabled;
    GLint box[4];
};

struct saved_scissor scissor_save(void);
void scissor_to(const GLint *box);
void scissor_restore(const struct saved_scissor *saved);
