#include "gl/level.h"

#include "base/array.h"
#include "base/number.h"
#include "gl/formats.h"

/* Runs of consecutive enums. */
static const struct block_format {
    GLenum first;
    GLenum last;
    int bytes;
    int side; /* 4 for compressed formats, and 1 for those that only legacy GL has */
} block_formats[] = {
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 8, 4},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16, 4},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, 8, 4},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 16, 4},
    {GL_COMPRESSED_RED_RGTC1, GL_COMPRESSED_SIGNED_RED_RGTC1, 8, 4},
    {GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_SIGNED_RG_RGTC2, 16, 4},
    {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 16, 4},
    {GL_ETC1_RGB8_OES, GL_ETC1_RGB8_OES, 8, 4},
    {GL_COMPRESSED_R11_EAC, GL_COMPRESSED_SIGNED_R11_EAC, 8, 4},
    {GL_COMPRESSED_RG11_EAC, GL_COMPRESSED_SIGNED_RG11_EAC, 16, 4},
    {GL_COMPRESSED_RGB8_ETC2, GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8, 4},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, 16, 4},
    /* The driver chooses for these, and commonly takes S3TC. */
    {GL_COMPRESSED_RGB, GL_COMPRESSED_RGB, 8, 4},
    {GL_COMPRESSED_RGBA, GL_COMPRESSED_RGBA, 16, 4},
    {GL_COMPRESSED_SRGB, GL_COMPRESSED_SRGB, 8, 4},
    {GL_COMPRESSED_SRGB_ALPHA, GL_COMPRESSED_SRGB_ALPHA, 16, 4},
    {1, 1, 1, 1},
    {2, 2, 2, 1},
    {3, 3, 3, 1},
    {4, 4, 4, 1},
    {GL_ALPHA4, GL_ALPHA8, 1, 1},
    {GL_LUMINANCE4, GL_LUMINANCE8, 1, 1},
    {GL_LUMINANCE12, GL_LUMINANCE8_ALPHA8, 2, 1},
    {GL_INTENSITY, GL_INTENSITY8, 1, 1},
    {GL_RGB4, GL_RGB5, 2, 1},
    {GL_RGB10, GL_RGB10, 4, 1},
    {GL_SRGB, GL_SRGB, 3, 1},
    {GL_SRGB_ALPHA, GL_SRGB_ALPHA, 4, 1},
    {GL_R16_SNORM, GL_R16_SNORM, 2, 1},
    {GL_RG16_SNORM, GL_RG16_SNORM, 4, 1},
    {GL_RGBA16_SNORM, GL_RGBA16_SNORM, 8, 1},
};

/* In the order of their enums. Every block takes 16 bytes. */
static const int astc_blocks[][2] = {{4, 4},  {5, 4},   {5, 5},   {6, 5},  {6, 6},
                                     {8, 5},  {8, 6},   {8, 8},   {10, 5}, {10, 6},
                                     {10, 8}, {10, 10}, {12, 10}, {12, 12}};

struct block {
    int width;
    int height;
    int bytes; /* 0 if unknown */
};

static struct block find_block(const struct gl_level *image) {
    GLenum internal = image->internal_format;
    const struct gl_format *known = gl_format_find(internal);
    if (known) {
        /* On GLES an unsized format takes its type from the data. */
        bool is_unsized = internal == image->format && internal == known->format;
        GLenum type = is_unsized && gl_type_bytes(image->type) ? image->type : known->type;
        return (struct block){1, 1, (int)gl_pixel_bytes(known->format, type)};
    }
    for (size_t i = 0; i < COUNT_OF(block_formats); i++) {
        const struct block_format *row = &block_formats[i];
        if (internal >= row->first && internal <= row->last) {
            return (struct block){row->side, row->side, row->bytes};
        }
    }
    GLenum astc = MIN_OF(internal - GL_COMPRESSED_RGBA_ASTC_4x4,
                         internal - GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4);
    if (astc < COUNT_OF(astc_blocks)) {
        return (struct block){astc_blocks[astc][0], astc_blocks[astc][1], 16};
    }
    return (struct block){1, 1, (int)gl_pixel_bytes(image->format, image->type)};
}

int64_t gl_level_bytes(const struct gl_level *image) {
    if (image->compressed_bytes > 0) {
        return image->compressed_bytes;
    }
    struct block block = find_block(image);
    if (!block.bytes) {
        return -1;
    }
    int64_t across = ((int64_t)image->width + block.width - 1) / block.width;
    int64_t down = ((int64_t)image->height + block.height - 1) / block.height;
    return across * down * image->depth * block.bytes * MAX_OF(image->samples, 1);
}

bool gl_level_is_compressed(const struct gl_level *image) {
    return image->compressed_bytes > 0 || find_block(image).width > 1;
}

bool gl_level_shrink(struct gl_level *image) {
    bool height_shrinks = image->target != GL_TEXTURE_1D_ARRAY && image->height > 1;
    bool depth_shrinks = image->target == GL_TEXTURE_3D && image->depth > 1;
    bool has_next = image->width > 1 || height_shrinks || depth_shrinks;
    image->level++;
    image->width = MAX_OF(image->width / 2, 1);
    image->height /= height_shrinks ? 2 : 1;
    image->depth /= depth_shrinks ? 2 : 1;
    image->compressed_bytes = 0;
    return has_next;
}
