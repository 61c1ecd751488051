#include "gl/copy/aspects.h"

#include "gl/copy/image_copy.h"
#include "gl/copy/quad.h"
#include "gl/copy/scratch.h"
#include "gl/formats.h"
#include "gl/guard.h"

#include <assert.h>

static const char pack_depth[] =
    "uniform sampler2D depths;\n"
    "varying vec2 position;\n"
    "void main() {\n"
    "    float whole = floor(texture2D(depths, position).r * 16777215.0);\n"
    "    vec3 bytes = mod(floor(whole / vec3(65536.0, 256.0, 1.0)), 256.0);\n"
    "    gl_FragColor = vec4(bytes / 255.0, 1.0);\n"
    "}\n";

static const char add_bit[] =
    "uniform float weight;\n"
    "void main() { gl_FragColor = vec4(weight); }\n";

/* A shader spreads it over three colour channels. */
static bool draw_depth(const struct attachment *image, const struct gl_level *level,
                       struct error *error) {
    if (image->object.target != GL_TEXTURE_2D || !image->object.name) {
        return false;
    }
    struct quad quad;
    bool is_ready = quad_begin(&quad, (struct gl_program_recipe){.fragment = pack_depth},
                               image->object, level, error);
    if (is_ready) {
        quad_draw();
    }
    quad_end(&quad);
    return is_ready;
}

static void unpack_depth(struct pixels *pixels) {
    const uint8_t *bytes = pixels->data;
    for (size_t i = 0; i < pixels_count(pixels); i++, bytes += 4) {
        uint32_t whole = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
        ((float *)pixels->data)[i] = (float)(whole / 16777215.0);
    }
    pixels->format = PIXEL_DEPTH32F;
}

/* One draw for each bit, which adds its weight where the stencil test finds it set. */
static bool draw_stencil(const struct attachment *image, const struct gl_level *level,
                         struct error *error) {
    attachment_write(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, image);
    if (gl_format_aspects(level->internal_format) & GL_DEPTH_BUFFER_BIT) {
        attachment_write(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, image);
    }
    if (!image->object.name ||
        gl_CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return false;
    }
    struct quad quad;
    bool is_ready =
        quad_begin(&quad, (struct gl_program_recipe){.fragment = add_bit},
                   (struct gl_object){GL_OBJECT_TEXTURE, 0, GL_TEXTURE_2D}, level, error);
    gl_ClearColor(0, 0, 0, 0);
    gl_Clear(GL_COLOR_BUFFER_BIT);
    gl_Enable(GL_BLEND);
    gl_BlendEquation(GL_FUNC_ADD);
    gl_BlendFunc(GL_ONE, GL_ONE);
    gl_Enable(GL_STENCIL_TEST);
    gl_StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    for (GLint bit = 1; is_ready && bit <= UINT8_MAX; bit *= 2) {
        gl_StencilFunc(GL_EQUAL, bit, (GLuint)bit);
        gl_Uniform1f(gl_GetUniformLocation(quad.program, "weight"), (GLfloat)bit / UINT8_MAX);
        quad_draw();
    }
    quad_end(&quad);
    return is_ready;
}

static void unpack_stencil(struct pixels *pixels) {
    uint8_t *bytes = pixels->data;
    for (size_t i = 0; i < pixels_count(pixels); i++) {
        bytes[i] = bytes[i * 4];
    }
    pixels->format = PIXEL_STENCIL8;
}

bool aspect_read(struct pixels *pixels, const struct attachment *image,
                 const struct gl_level *level, GLbitfield aspect, struct error *error) {
    assert(gl_guard_is_active());
    if (aspect == GL_COLOR_BUFFER_BIT) {
        return pixels_read(pixels, image, level, error);
    }
    bool is_depth = aspect == GL_DEPTH_BUFFER_BIT;
    error_format(error, "the driver cannot show this %s buffer", is_depth ? "depth" : "stencil");
    struct transfer transfer;
    transfer_begin(&transfer);
    struct attachment copy = image_flatten(&transfer, image, level);
    struct scratch scratch = scratch_create_bound(&transfer, level);
    bool is_read =
        scratch_exists(&scratch) &&
        (is_depth ? draw_depth : draw_stencil)(copy.object.name ? &copy : image, level, error) &&
        pixels_read_bound(pixels, level, error);
    transfer_end(&transfer);
    gl_object_delete(copy.object);
    scratch_delete(&scratch);
    if (is_read) {
        (is_depth ? unpack_depth : unpack_stencil)(pixels);
    }
    return is_read;
}
