/*
 * Which pixels are persistent, and outlive the frame, and which are transient, so that an
 * experiment may alter them. It makes no call to a graphics API, and is safe on any thread.
 *
 * The next frame cannot be known, so a part of an image counts as transient only if:
 * - each of the last frames started it afresh, or it alternates with a few others that were;
 * - no frame has read what an earlier one left in that image;
 * - the same holds for every image that its pixels flow into.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PERSISTENCE_WARM_UP_FRAMES = 8,
    PERSISTENCE_MAX_TARGETS = 10, /* eight colours, depth and stencil */
    PERSISTENCE_MAX_READS = 96,
    PERSISTENCE_MAX_REGIONS = 128, /* an image that is cleared in more parts is a cache */
    IMAGE_ALL_LAYERS = -1,
};

enum image_aspect {
    ASPECT_COLOR,
    ASPECT_DEPTH,
    ASPECT_STENCIL,
};

struct image_area {
    int left;
    int bottom;
    int right;
    int top;
};

/* Stays whole when the image is resized. */
#define WHOLE_IMAGE ((struct image_area){0, 0, INT32_MAX, INT32_MAX})

struct image_part {
    uint64_t image;
    const void *window;       /* the surface that it is a buffer of, or NULL */
    bool is_disposable;       /* a present leaves it undefined */
    bool is_partly_repainted; /* the app repaints what has changed, and any repaint may be the last
                               */
    bool is_exposed;          /* it can be read where vhud does not see */
    enum image_aspect aspect;
    int level;
    int layer;
    struct image_area area;
    unsigned bits; /* the colour channels, or the stencil bits */
};

/* Whether a draw gives every pixel of its colour targets a value that owes nothing to the old. */
enum covering {
    COVERING_UNTRIED,
    COVERING_NO,
    COVERING_YES,
    COVERING_PENDING, /* with the draws that follow it, unless persistence_refute_covering is called
                       */
};

/* A draw, a copy or a dispatch. */
struct pixel_operation {
    size_t written_count;
    struct image_part written[PERSISTENCE_MAX_TARGETS];
    /* The depth and stencil that it tests, or what it copies */
    size_t read_count;
    struct image_part read[2];
    size_t sampled_count;
    uint64_t sampled[PERSISTENCE_MAX_READS];
    bool writes_elsewhere; /* to a buffer, or to what vhud cannot see */
    bool is_counted;       /* by an occlusion query */
    bool is_conditional;   /* on such a query */
    enum covering covering;
    uint64_t signature; /* a draw that has long covered its targets is known again by this */
};

enum persistence {
    PERSISTENCE_PERSISTENT,
    PERSISTENCE_TRANSIENT,
    PERSISTENCE_TRY_COVERING, /* nothing is noted yet: find that out, and ask again */
};

/* Notes the operation, and says whether the pixels that it writes are transient. */
enum persistence persistence_add(const struct pixel_operation *operation);

/* The part is cleared or wholly replaced. Says whether it is transient. */
bool persistence_start(const struct image_part *part);

/* Reports that the draws with COVERING_PENDING did not cover the image after all. */
void persistence_refute_covering(uint64_t image);

/* Whether the part is fresh, and has not been drawn to since it was started. */
bool persistence_is_blank(const struct image_part *part);

/* The app reads the image into its own memory. */
void persistence_read_back(uint64_t image);

/* `is_first` is for the presenter's first frame. */
void persistence_end_frame(const void *presenter, bool is_first);

/* Whether sampling can matter: any texture or renderbuffer has been drawn to. */
bool persistence_has_offscreen(void);

void persistence_forget_image(uint64_t image);
void persistence_forget_presenter(const void *presenter);
void persistence_forget_all(void);
