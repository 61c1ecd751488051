#include "gl/unpack.h"

#include "base/array.h"
#include "base/number.h"
#include "gl/context.h"
#include "gl/guard.h"

#include <assert.h>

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

/* Every desktop GL has them all. */
static bool has_setting(size_t index) {
    return gl_has(settings[index].feature) || gl_has(GL_FEATURE_DESKTOP);
}

struct gl_unpack_layout gl_unpack_get(void) {
    struct gl_unpack_layout layout = {.alignment = 1};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (has_setting(i)) {
            gl_GetIntegerv(settings[i].name, (GLint *)((char *)&layout + settings[i].offset));
        }
    }
    return layout;
}

void gl_unpack_set(const struct gl_unpack_layout *layout) {
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (has_setting(i)) {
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

/* The app chooses the factors, and a call that the driver rejects may have any. */
static int64_t times(int64_t first, int64_t second) {
    const int64_t largest = INT64_MAX / 8;
    int64_t product;
    return __builtin_mul_overflow(first, second, &product) ? largest : MIN_OF(product, largest);
}

static int64_t divide_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

int64_t gl_unpack_bytes(const struct gl_unpack_layout *layout, size_t pixel_bytes, GLsizei width,
                        GLsizei height, GLsizei depth) {
    if (width <= 0 || height <= 0 || depth < 0) {
        return 0;
    }
    int64_t pixel = (int64_t)pixel_bytes;
    int64_t row = (layout->row_length ? layout->row_length : width) * pixel;
    row = divide_up(row, layout->alignment) * layout->alignment;
    /* The last row is not padded. */
    int64_t bytes = times((int64_t)layout->skip_rows + height - 1, row) +
                    ((int64_t)layout->skip_pixels + width) * pixel;
    if (depth > 0) {
        int64_t image = times(layout->image_height ? layout->image_height : height, row);
        bytes += times((int64_t)layout->skip_images + depth - 1, image);
    }
    return bytes;
}

int64_t gl_unpack_bitmap_bytes(const struct gl_unpack_layout *layout, GLsizei width, GLsizei height,
                               GLsizei depth) {
    struct gl_unpack_layout in_bytes = *layout;
    in_bytes.row_length = (GLint)divide_up(layout->row_length ? layout->row_length : width, 8);
    in_bytes.skip_pixels = 0;
    GLsizei row = width > 0 ? (GLsizei)divide_up((int64_t)layout->skip_pixels + width, 8) : 0;
    return gl_unpack_bytes(&in_bytes, 1, row, height, depth);
}

struct gl_unpack_block gl_unpack_get_block(void) {
    assert(gl_guard_is_active());
    if (!gl_has(GL_FEATURE_DESKTOP)) {
        return (struct gl_unpack_block){0};
    }
    return (struct gl_unpack_block){
        gl_get_integer(GL_UNPACK_COMPRESSED_BLOCK_WIDTH),
        gl_get_integer(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT),
        gl_get_integer(GL_UNPACK_COMPRESSED_BLOCK_DEPTH),
        gl_get_integer(GL_UNPACK_COMPRESSED_BLOCK_SIZE),
    };
}

int64_t gl_unpack_compressed_bytes(const struct gl_unpack_layout *layout,
                                   const struct gl_unpack_block *block, GLsizei width,
                                   GLsizei height, GLsizei depth, GLsizei image_size) {
    if (!block->bytes || (!block->width && !block->height && !block->depth) || image_size <= 0 ||
        width <= 0 || height <= 0) {
        return image_size;
    }
    /* A side of the block that is not given is the format's own, which only the size tells. */
    int64_t blocks = divide_up(image_size, block->bytes);
    int64_t slices = MAX_OF(divide_up(depth, MAX_OF(block->depth, 1)), 1);
    int64_t rows = block->height ? divide_up(height, block->height) : 1;
    int64_t columns =
        block->width ? divide_up(width, block->width) : divide_up(blocks, slices * rows);
    rows = block->height ? rows : divide_up(blocks, slices * columns);

    struct gl_unpack_layout in_blocks = {.alignment = 1};
    if (block->width) {
        in_blocks.row_length = (GLint)divide_up(layout->row_length, block->width);
        in_blocks.skip_pixels = layout->skip_pixels / block->width;
    }
    if (block->height) {
        in_blocks.image_height = (GLint)divide_up(layout->image_height, block->height);
        in_blocks.skip_rows = layout->skip_rows / block->height;
    }
    if (block->depth) {
        in_blocks.skip_images = layout->skip_images / block->depth;
    }
    int64_t bytes = gl_unpack_bytes(&in_blocks, (size_t)block->bytes, (GLsizei)columns,
                                    (GLsizei)rows, depth > 0 ? (GLsizei)slices : 0);
    /* A driver may go by the size alone. */
    return MAX_OF(bytes, image_size);
}
