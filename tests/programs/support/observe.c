#include "tests/programs/support/observe.h"

#include "tests/programs/support/paint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A product only carries bits upwards, which can give two flat colours the same sum. */
static uint64_t stir(uint64_t value) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    value *= golden_ratio;
    return value ^ value >> 29;
}

static uint64_t mix(uint64_t sum, uint64_t word) {
    return stir(sum ^ stir(stir(word)));
}

/* A word at a time, since every frame's pixels come through here. */
uint32_t observe_bytes(uint32_t start, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    uint64_t sum = mix(start, size);
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        sum = mix(sum, word);
    }
    for (; size > 0; size--, next++) {
        sum = mix(sum, *next);
    }
    return (uint32_t)(stir(sum) >> 32);
}

static uint8_t *read_pixels(int width, int height) {
    uint8_t *pixels = calloc((size_t)width * height, 4);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return pixels;
}

uint32_t observe_pixels(int width, int height) {
    uint8_t *pixels = read_pixels(width, height);
    uint32_t sum = observe_bytes(1, pixels, (size_t)width * height * 4);
    free(pixels);
    return sum;
}

void observe_save_pixels(const char *path, int width, int height) {
    uint8_t *pixels = read_pixels(width, height);
    FILE *file = fopen(path, "wb");
    fprintf(file, "P6 %d %d 255\n", width, height);
    for (size_t row = (size_t)height; row-- > 0;) {
        for (size_t column = 0; column < (size_t)width; column++) {
            fwrite(pixels + (row * width + column) * 4, 3, 1, file);
        }
    }
    fclose(file);
    free(pixels);
}

int observe_integer(unsigned name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static uint32_t observe_values(uint32_t sum, const GLenum *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        GLfloat values[16] = {0};
        glGetFloatv(names[i], values);
        sum = observe_bytes(sum, values, sizeof values);
        if (getenv("TEST_PRINT_STATE")) {
            printf("0x%x: %g %g %g %g\n", names[i], values[0], values[1], values[2], values[3]);
        }
    }
    return sum;
}

static uint32_t observe_texture_units(uint32_t sum) {
    static const GLenum names[] = {
        GL_TEXTURE_BINDING_2D,       GL_TEXTURE_BINDING_3D, GL_TEXTURE_BINDING_CUBE_MAP,
        GL_TEXTURE_BINDING_2D_ARRAY, GL_SAMPLER_BINDING,
    };
    GLint active;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLenum unit = GL_TEXTURE0; unit <= GL_TEXTURE7; unit++) {
        glActiveTexture(unit);
        sum = observe_values(sum, names, COUNT_OF(names));
    }
    glActiveTexture(active);
    return sum;
}

static uint32_t observe_attributes(uint32_t sum) {
    static const GLenum names[] = {
        GL_VERTEX_ATTRIB_ARRAY_ENABLED,        GL_VERTEX_ATTRIB_ARRAY_SIZE,
        GL_VERTEX_ATTRIB_ARRAY_STRIDE,         GL_VERTEX_ATTRIB_ARRAY_TYPE,
        GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, GL_VERTEX_ATTRIB_ARRAY_DIVISOR,
    };
    for (GLuint index = 0; index < 4; index++) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            GLint value = 0;
            glGetVertexAttribiv(index, names[i], &value);
            sum = observe_bytes(sum, &value, sizeof value);
        }
    }
    return sum;
}

uint32_t observe_state(void) {
    static const GLenum names[] = {
        GL_ACTIVE_TEXTURE,
        GL_ARRAY_BUFFER_BINDING,
        GL_BLEND,
        GL_BLEND_DST_RGB,
        GL_BLEND_EQUATION_RGB,
        GL_BLEND_SRC_RGB,
        GL_COLOR_CLEAR_VALUE,
        GL_COLOR_WRITEMASK,
        GL_COPY_READ_BUFFER_BINDING,
        GL_COPY_WRITE_BUFFER_BINDING,
        GL_CULL_FACE,
        GL_CURRENT_PROGRAM,
        GL_DEBUG_OUTPUT,
        GL_DEPTH_FUNC,
        GL_DEPTH_TEST,
        GL_DEPTH_WRITEMASK,
        GL_DITHER,
        GL_DRAW_FRAMEBUFFER_BINDING,
        GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_PACK_ALIGNMENT,
        GL_PACK_ROW_LENGTH,
        GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_POLYGON_OFFSET_CLAMP_EXT,
        GL_POLYGON_OFFSET_FACTOR,
        GL_POLYGON_OFFSET_FILL,
        GL_POLYGON_OFFSET_UNITS,
        GL_RASTERIZER_DISCARD,
        GL_READ_FRAMEBUFFER_BINDING,
        GL_RENDERBUFFER_BINDING,
        GL_SCISSOR_BOX,
        GL_SCISSOR_TEST,
        GL_STENCIL_FUNC,
        GL_STENCIL_TEST,
        GL_TRANSFORM_FEEDBACK_ACTIVE,
        GL_UNIFORM_BUFFER_BINDING,
        GL_UNPACK_ALIGNMENT,
        GL_UNPACK_ROW_LENGTH,
        GL_VERTEX_ARRAY_BINDING,
        GL_VIEWPORT,
    };
    uint32_t sum = observe_values(1, names, COUNT_OF(names));
    sum = observe_attributes(observe_texture_units(sum));
    /* An old context does not know all of these. */
    while (glGetError() != GL_NO_ERROR) {
    }
    return sum;
}
