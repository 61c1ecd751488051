/*
 * The parts of random_frames. A call starts and ends with the main program in use, texture unit 0
 * active and the chosen target bound. None has undefined results, so the output is an oracle.
 */
#pragma once

#include "tests/programs/replay/tools.h"

enum {
    RANDOM_SIDE = 32
};

/* frames.c */
extern bool random_has_es3;
unsigned random_pick(unsigned count);
GLfloat random_fraction(void);

/* After each draw, which fills a target of the viewport's size. */
void random_count_draw(void);

#define RANDOM_FROM(...)                                                                           \
    ((const GLenum[]){__VA_ARGS__})[random_pick(COUNT_OF(((const GLenum[]){__VA_ARGS__})))]

/* Any but `call` may be NULL. */
struct random_part {
    void (*set_up)(void);
    void (*begin_frame)(int frame);
    void (*call)(void);
    void (*end_frame)(int frame);
};

extern const struct random_part random_pixels;
extern const struct random_part random_uploads;
extern const struct random_part random_caches;
extern const struct random_part random_stores;
extern const struct random_part random_links;

/* pixels.c */
void random_bind_target(void);
bool random_target_is_window(void);
void random_use_main_program(void);

/* Binds a texture of at least 16x16 that is not the target's, and returns its format. */
GLenum random_bind_texture(void);

/* With the program and the texture that are bound. */
void random_draw(void);

/* Turns off all that could keep a draw or a clear from a pixel. */
void random_open_all_pixels(void);

/* uploads.c */
void random_reset_unpacking(void);
