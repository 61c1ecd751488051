#include "frame_debugger/gl/inspect/texels.h"

#include "frame_debugger/gl/snapshot/object.h"
#include "gl/context.h"
#include "gl/copy/aspects.h"
#include "gl/copy/quad.h"
#include "gl/copy/scratch.h"
#include "gl/formats.h"
#include "gl/guard.h"

#include <assert.h>

#define SAMPLING(sampler, lookup, coordinates)                                                     \
    "uniform " sampler                                                                             \
    " texels;\n"                                                                                   \
    "uniform mat3 to_texture;\n"                                                                   \
    "varying vec2 position;\n"                                                                     \
    "void main() {\n"                                                                              \
    "    gl_FragColor = " lookup "(texels, (to_texture * vec3(position, 1.0))." coordinates        \
    ");\n"                                                                                         \
    "}\n"

static const struct {
    GLenum target;
    struct gl_program_recipe recipe;
} samplings[] = {
    {GL_TEXTURE_2D, {.fragment = SAMPLING("sampler2D", "texture2D", "xy")}},
    {GL_TEXTURE_EXTERNAL_OES,
     {.fragment = SAMPLING("samplerExternalOES", "texture2D", "xy"),
      .extensions = "#extension GL_OES_EGL_image_external : require\n"}},
    {GL_TEXTURE_CUBE_MAP,
     {.fragment = SAMPLING("samplerCube", "textureCube", "xyz"),
      .extensions = "#if __VERSION__ > 120\n#define textureCube texture\n#endif\n"}},
    {GL_TEXTURE_3D, {.fragment = SAMPLING("highp sampler3D", "texture", "xyz"), .needs_es3 = true}},
    {GL_TEXTURE_2D_ARRAY,
     {.fragment = SAMPLING("highp sampler2DArray", "texture", "xyz"), .needs_es3 = true}},
    {GL_TEXTURE_RECTANGLE,
     {.fragment = SAMPLING("sampler2DRect", "texture", "xy"), .needs_es3 = true}},
    {GL_TEXTURE_1D, {.fragment = SAMPLING("sampler1D", "texture", "x"), .needs_es3 = true}},
};

/* The matrix maps a position on the quad to texture coordinates. */
static void set_coordinate_matrix(GLuint program, const struct gl_level *level, GLint layer) {
    static const GLfloat faces[6][9] = {
        {0, 0, -2, 0, -2, 0, 1, 1, 1}, {0, 0, 2, 0, -2, 0, -1, 1, -1},
        {2, 0, 0, 0, 0, 2, -1, 1, -1}, {2, 0, 0, 0, 0, -2, -1, -1, 1},
        {2, 0, 0, 0, -2, 0, -1, 1, 1}, {-2, 0, 0, 0, -2, 0, 1, 1, -1},
    };
    bool is_in_texels = level->target == GL_TEXTURE_RECTANGLE;
    GLfloat flat[9] = {
        [0] = is_in_texels ? level->width : 1,
        [4] = is_in_texels ? level->height : 1,
        [8] = level->target == GL_TEXTURE_3D ? (layer + 0.5F) / level->depth : layer,
    };
    bool is_face = gl_texture_target(level->target) == GL_TEXTURE_CUBE_MAP;
    gl_UniformMatrix3fv(gl_GetUniformLocation(program, "to_texture"), 1, false,
                        is_face ? faces[layer] : flat);
}

static void set_nearest_sampling(GLenum target, GLint level) {
    static const GLint settings[][3] = {
        {GL_FEATURE_BASELINE, GL_TEXTURE_MAG_FILTER, GL_NEAREST},
        {GL_FEATURE_BASELINE, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
        {GL_FEATURE_BASELINE, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
        {GL_FEATURE_ANISOTROPY, GL_TEXTURE_MAX_ANISOTROPY, 1},
        {GL_FEATURE_SRGB_DECODE, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT},
        {GL_FEATURE_ES3, GL_TEXTURE_SWIZZLE_R, GL_RED},
        {GL_FEATURE_ES3, GL_TEXTURE_SWIZZLE_G, GL_GREEN},
        {GL_FEATURE_ES3, GL_TEXTURE_SWIZZLE_B, GL_BLUE},
        {GL_FEATURE_ES3, GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (gl_has(settings[i][0])) {
            gl_TexParameteri(target, settings[i][1], settings[i][2]);
        }
    }
    /* Without a base level, the quad's size is what picks the mipmap. */
    bool picks_by_size = level > 0 && !gl_has(GL_FEATURE_ES3);
    gl_TexParameteri(target, GL_TEXTURE_MIN_FILTER,
                     picks_by_size ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    if (gl_has(GL_FEATURE_ES3)) {
        gl_TexParameteri(target, GL_TEXTURE_BASE_LEVEL, level);
        gl_TexParameteri(target, GL_TEXTURE_MAX_LEVEL, level);
    }
}

static bool draw_sampled(struct gl_object texture, const struct gl_level *level, GLint layer,
                         struct gl_program_recipe recipe, struct error *error) {
    struct snapshot app = {0};
    struct quad quad;
    bool is_ready = quad_begin(&quad, recipe, texture, level, error) &&
                    snapshot_save_state(&app, texture, error);
    if (is_ready) {
        set_nearest_sampling(texture.target, level->level);
        set_coordinate_matrix(quad.program, level, layer);
        quad_draw();
        snapshot_restore(&app, texture);
    }
    quad_end(&quad);
    snapshot_finish(&app);
    return is_ready;
}

static bool read_by_sampling(struct pixels *pixels, struct gl_object texture,
                             const struct gl_level *level, GLint layer, struct error *error) {
    size_t kind = 0;
    while (kind < COUNT_OF(samplings) && samplings[kind].target != texture.target) {
        kind++;
    }
    error_format(error, "vhud cannot show a texture of this type and format");
    const struct gl_format *format = gl_format_find(level->internal_format);
    if (kind == COUNT_OF(samplings) || (format && gl_format_is_integer(format))) {
        return false;
    }
    struct transfer transfer;
    transfer_begin(&transfer);
    struct scratch scratch = scratch_create_bound(&transfer, level);
    bool is_read = scratch_exists(&scratch) &&
                   draw_sampled(texture, level, layer, samplings[kind].recipe, error) &&
                   pixels_read_bound(pixels, level, error);
    transfer_end(&transfer);
    scratch_delete(&scratch);
    pixels->is_rounded = !format || format->type != GL_UNSIGNED_BYTE;
    return is_read;
}

bool texels_read(struct pixels *pixels, struct gl_object texture, const struct gl_level *level,
                 GLint layer, struct error *error) {
    assert(gl_guard_is_active());
    bool is_cube = texture.target == GL_TEXTURE_CUBE_MAP;
    struct attachment image = {texture, is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : GL_NONE,
                               level->level, is_cube ? 0 : layer};
    GLbitfield aspects = gl_format_aspects(level->internal_format);
    if (aspects != GL_COLOR_BUFFER_BIT) {
        GLbitfield first = aspects & GL_DEPTH_BUFFER_BIT ? GL_DEPTH_BUFFER_BIT : aspects;
        return aspect_read(pixels, &image, level, first, error);
    }
    /* A framebuffer would give luminance as red. */
    const struct gl_format *format = gl_format_find(level->internal_format);
    bool may_attach = texture.name && format && format->format != GL_LUMINANCE &&
                      format->format != GL_LUMINANCE_ALPHA && texture.target != GL_TEXTURE_1D_ARRAY;
    return (may_attach && pixels_read(pixels, &image, level, error)) ||
           read_by_sampling(pixels, texture, level, layer, error);
}
