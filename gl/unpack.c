#include "gl/unpack.h"

#include "base/array.h"
#include "gl/context.h"

static const struct {
    GLenum name;
    enum gl_feature feature;
    size_t offset;
} settings[] = {
    {GL_UNPACK_ALIGNMENT, GL_FEATURE_BASELINE, offsetof(struct gl_unpack_layout, alignment)},
    {GL_UNPACK_ROW_LENGTH, GL_FEATURE_UNPACK_ROWS, offsetof(struct gl_unpack_layout, row_length)},
    {GL_UNPACK_SKIP_ROWS, GL_FEATURE_UNPACK_ROWS, offsetof(struct gl_unpack_layout, skip_rows)},
    {GL_UNPACK_SKIP_PIXELS, GL_FEATURE_UNPACK_ROWS, offsetof(struct gl_unpack_layout, skip_pixels)},
    {GL_UNPACK_IMAGE_HEIGHT, GL_FEATURE_ES3, offsetof(struct gl_unpack_layout, image_height)},
    {GL_UNPACK_SKIP_IMAGES, GL_FEATURE_ES3, offsetof(struct gl_unpack_layout, skip_images)},
};

struct gl_unpack_layout gl_unpack_get(void) {
    struct gl_unpack_layout layout = {.alignment = 1};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (gl_has(settings[i].feature)) {
            gl_GetIntegerv(settings[i].name, (GLint *)((char *)&layout + settings[i].offset));
        }
    }
    return layout;
}

void gl_unpack_set(const struct gl_unpack_layout *layout) {
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (gl_has(settings[i].feature)) {
            const GLint *value = (const GLint *)((const char *)layout + settings[i].offset);
            gl_PixelStorei(settings[i].name, *value);
        }
    }
}

struct gl_plain_unpack gl_unpack_begin_plain(void) {
    struct gl_plain_unpack saved = {
        gl_unpack_get(),
        gl_object_bind((struct gl_object){GL_OBJECT_BUFFER, 0, GL_PIXEL_UNPACK_BUFFER}),
    };
    gl_unpack_set(&(struct gl_unpack_layout){.alignment = 1});
    return saved;
}

void gl_unpack_end_plain(const struct gl_plain_unpack *saved) {
    gl_unpack_set(&saved->app_layout);
    gl_object_bind(saved->app_buffer);
}

int64_t gl_unpack_bytes(const struct gl_unpack_layout *layout, size_t pixel_bytes, GLsizei width,
                        GLsizei height, GLsizei depth) {
    if (width <= 0 || height <= 0 || depth < 0) {
        return 0;
    }
    int64_t pixel = (int64_t)pixel_bytes;
    int64_t row = (layout->row_length ? layout->row_length : width) * pixel;
    row = (row + layout->alignment - 1) / layout->alignment * layout->alignment;
    /* The last row is not padded. */
    int64_t bytes = ((int64_t)layout->skip_rows + height - 1) * row +
                    ((int64_t)layout->skip_pixels + width) * pixel;
    if (depth > 0) {
        int64_t image = (layout->image_height ? layout->image_height : height) * row;
        bytes += ((int64_t)layout->skip_images + depth - 1) * image;
    }
    return bytes;
}
