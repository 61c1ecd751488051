/* Reading and writing the app's buffers, whatever their storage allows. */
#pragma once

#include "gl/driver.h"

struct buffer_status {
    size_t size;
    GLenum usage;
    bool is_immutable;
    bool is_mapped; /* not persistently, so GL may not touch it */
    bool is_mapped_for_writing;
    bool is_mapped_persistently;
    void *persistent_map; /* that the app may write through at any time */
    size_t mapped_offset;
    size_t mapped_size;
};

struct buffer_status buffer_status(GLuint buffer);
void buffer_unmap(GLuint buffer);
bool buffer_read(GLuint buffer, size_t offset, size_t size, void *data);
void buffer_write(GLuint buffer, size_t offset, size_t size, const void *data);

/* Sets the size and usage too, where they differ and can be set. */
void buffer_replace(GLuint buffer, size_t size, GLenum usage, const void *data);

/* A new buffer with the same kind of storage, and the same contents unless `buffer` is mapped. */
GLuint buffer_clone(GLuint buffer);

/* The buffer that holds a buffer texture's texels. */
GLuint buffer_of_texture(GLuint texture);
