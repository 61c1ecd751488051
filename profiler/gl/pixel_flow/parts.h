/* The parts of images that GL's state points at. None of this raises a GL error. */
#pragma once

#include "gl/object_memory.h"
#include "profiler/persistence.h"

/* What framebuffer 0 stands for on this thread. */
struct pixel_flow_window {
    const void *surface; /* NULL for none */
    int width;
    int height;
    bool keeps_contents;
    bool is_partly_repainted; /* see struct image_part */
};

struct sized_part {
    struct image_part part; /* all of the attached image */
    int width;              /* 0 if that is not known */
    int height;
    GLenum point;      /* where it is attached */
    GLint draw_buffer; /* of a colour */
};

/* The colours that are drawn to, then the depth and the stencil. */
struct targets {
    size_t count;
    struct sized_part items[PERSISTENCE_MAX_TARGETS];
    bool are_unknown; /* there are others too */
};

/* What a context's draws write and test, kept while the state that decides it stays the same. */
struct known_targets {
    bool are_valid;
    uint64_t target_revision; /* of struct usage, when they were read */
    struct pixel_flow_window window;
    struct targets targets;
    bool has_operation;
    unsigned revision; /* of the state */
    struct pixel_operation operation;
    bool is_whole; /* it writes all of every colour target */
};

uint64_t parts_id_of_object(enum gl_object_kind kind, GLuint name);
uint64_t parts_id_of_window(const void *surface, enum image_aspect aspect);

struct sized_part parts_of_object(enum gl_object_kind kind, GLuint name, GLint level, GLint layer);

/* Of the framebuffer that is bound for drawing. It updates `known` if that is stale. */
const struct targets *parts_of_targets(struct known_targets *known,
                                       const struct pixel_flow_window *window);

/* Of the framebuffer that is bound for reading. False if it has no such image. */
bool parts_of_source(const struct pixel_flow_window *window, enum image_aspect aspect,
                     struct sized_part *source);

/* These add to what is sampled. Program 0 is an unknown one, which may use every image unit. */
void parts_add_texture(struct pixel_operation *operation, GLuint texture);
void parts_add_sampled(struct pixel_operation *operation, bool is_program_known);
void parts_add_images(struct pixel_operation *operation, GLuint program);

struct image_area parts_area(GLint x, GLint y, GLsizei width, GLsizei height);
struct image_area parts_scissored(struct image_area area);

/* What of the image lies in the area. */
struct image_part parts_within(const struct sized_part *image, struct image_area area);

/* What the write masks let through to that target, as image_part's `bits`. */
unsigned parts_written_bits(const struct sized_part *target);
