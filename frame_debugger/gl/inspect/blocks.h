/* A program's uniform and storage blocks, with the values in the buffers that are bound to them. */
#pragma once

#include "gl/uniforms.h"

struct block {
    char name[128];
    bool is_storage;
    GLuint binding;
    GLuint buffer; /* 0 for none */
    int64_t offset;
    int64_t bound_bytes;
    int64_t needed_bytes;
    gl_uniform_list members; /* in the order that they lie in; arrays are cut short */
};

typedef ARRAY(struct block) block_list;

/* Appends them, with no members unless `reads_values`. */
void blocks_read(block_list *blocks, GLuint program, bool reads_values);
void blocks_finish(block_list *blocks);
