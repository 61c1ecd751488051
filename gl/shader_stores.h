/* Whether a program can write to storage buffers, images or atomic counters. */
#pragma once

#include "gl/driver.h"

/* True too where that cannot be told. Needs no guard, and raises no error. */
bool gl_program_may_store(GLuint program);

/* Whether it certainly has no storage block and no atomic counter. */
bool gl_program_stores_to_images_alone(GLuint program);

/* Whether the GLSL certainly only reads the storage blocks and the images that it declares. */
bool gl_source_only_reads(const char *source);
