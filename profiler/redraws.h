/*
 * The rule for what outlives the frame. It makes no GL call, and any thread may use it.
 *
 * Nobody can know that a part of an image will be drawn afresh in the next frame, so one is taken
 * to be only if it has been in each of the last frames, or in turn with a few others, if no frame
 * has read what an earlier one left in that image, and if the same holds for every image that its
 * pixels flow into.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    REDRAWS_WARM_UP = 8,      /* frames */
    REDRAWS_MAX_TARGETS = 10, /* eight colours, depth and stencil */
    REDRAWS_MAX_READS = 96,
    REDRAWS_MAX_REGIONS = 128, /* an image that is cleared in more parts is a cache */
    REDRAWS_ALL_LAYERS = -1,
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
    const void *window; /* the surface that it is a buffer of, or NULL */
    bool is_disposable; /* a present leaves it undefined */
    bool is_patched;    /* the app repaints what has changed, and any repaint may be the last */
    bool is_exposed;    /* it can be read where vhud does not see */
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
    COVERING_PENDING, /* with the draws that follow it, unless redraws_refute_covering is called */
};

/* A draw, a copy or a dispatch. */
struct transfer_of_pixels {
    size_t written_count;
    struct image_part written[REDRAWS_MAX_TARGETS];
    /* The depth and stencil that it tests, or what it copies */
    size_t read_count;
    struct image_part read[2];
    size_t sampled_count;
    uint64_t sampled[REDRAWS_MAX_READS];
    bool writes_elsewhere; /* to a buffer, or to what vhud cannot see */
    bool is_counted;       /* by an occlusion query */
    bool is_conditional;   /* on such a query */
    enum covering covering;
    uint64_t signature; /* a draw that has long covered its targets is known again by this */
};

enum redraws_answer {
    REDRAWS_LASTING,
    REDRAWS_TRANSIENT,
    REDRAWS_TRY_COVERING, /* nothing is noted yet: find that out, and ask again */
};

/* Notes it, and says what its results are. */
enum redraws_answer redraws_add(const struct transfer_of_pixels *transfer);

/* The part is cleared or wholly replaced. Says whether it is transient. */
bool redraws_start(const struct image_part *part);

/* The draws that were taken to cover the image have not. */
void redraws_refute_covering(uint64_t image);

/* Whether the part is fresh, and has not been drawn to since it was started. */
bool redraws_is_blank(const struct image_part *part);

/* The app reads the image into its own memory. */
void redraws_read_back(uint64_t image);

/* `is_first` is for the presenter's first frame. */
void redraws_end_frame(const void *presenter, bool is_first);

/* Whether sampling can matter: any texture or renderbuffer has been drawn to. */
bool redraws_have_offscreen(void);

void redraws_forget_image(uint64_t image);
void redraws_forget_presenter(const void *presenter);
void redraws_forget_all(void);
