/* What the app has ever done, in any of its contexts. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum gl_habit {
    /* State that vhud could not read and put back: that of one buffer or viewport, or a vendor's.
     */
    GL_HABIT_ODD_STATE = 1 << 0,
    GL_HABIT_QUERIES = 1 << 1,
    GL_HABIT_RENDER_MODE = 1 << 2,
    GL_HABIT_UNKNOWN_COMMAND = 1 << 3,
    GL_HABIT_STORAGE = 1 << 4, /* binding storage buffers, images or atomic counters */
    GL_HABIT_BINDLESS_STORES = 1 << 5,
    GL_HABIT_EXTERNAL_BUFFERS = 1 << 6, /* in memory that more than GL can reach */
    GL_HABIT_IMAGES = 1 << 7,
};

extern atomic_uint gl_habits;

static inline bool gl_has_habit(enum gl_habit habit) {
    return atomic_load_explicit(&gl_habits, memory_order_relaxed) & habit;
}

static inline void gl_note_habit(enum gl_habit habit) {
    if (!gl_has_habit(habit)) {
        gl_habits |= habit;
    }
}
