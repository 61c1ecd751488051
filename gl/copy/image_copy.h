/* Copying images on the GPU, by the best means that the context has. Call inside a transfer. */
#pragma once

#include "gl/copy/transfer.h"

/* A new image that can hold a copy of `level`; its name is 0 on failure. Delete its object. */
struct attachment image_create_like(const struct gl_level *level);

/*
 * A new array that takes draws in place of `image`, which has layers: it is attached in the same
 * way, but from layer 0 on and with no implicit samples. `level` gives its size, samples and
 * format. Named 0 on failure.
 */
struct attachment image_create_layers(const struct attachment *image, const struct gl_level *level);

/* Gives one of the app's mutable images the size and format of `level`, with no contents. */
void image_redefine(const struct attachment *image, const struct gl_level *level);

/* Copies `level->depth` layers, from and to each image's own `layer`. */
bool image_copy(struct transfer *transfer, const struct attachment *from,
                const struct attachment *to, const struct gl_level *level);

/* image_create_like, then image_copy. The name is 0 if either fails. */
struct attachment image_clone(struct transfer *transfer, const struct attachment *image,
                              const struct gl_level *level);

/* One layer as a plain 2D texture, with any samples resolved; named 0 on failure. */
struct attachment image_flatten(struct transfer *transfer, const struct attachment *image,
                                const struct gl_level *level);

/* Roughly what a copy of the level costs. */
size_t image_bytes(const struct gl_level *level);
