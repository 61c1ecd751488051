#include "frame_debugger/gl/snapshot/window.h"

#include "base/log.h"
#include "gl/context.h"
#include "gl/copy/image_copy.h"
#include "gl/copy/quad.h"
#include "gl/formats.h"
#include "gl/guard.h"
#include "render/gl/window_format.h"

#include <assert.h>

static const struct attachment window = {0};

struct gl_level window_level(const struct window_config *config) {
    return (struct gl_level){GL_TEXTURE_2D, 0, config->width, config->height, 1, 0, GL_RGBA};
}

struct gl_level window_depth_level(const struct window_config *config) {
    assert(gl_guard_is_active());
    struct gl_object previous =
        gl_object_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER, 0, GL_DRAW_FRAMEBUFFER});
    struct gl_level level = {GL_RENDERBUFFER, 0, config->width,
                             config->height,  1, gl_get_integer(GL_SAMPLES)};
    level.internal_format = attachment_depth_format();
    gl_object_bind(previous);
    return level;
}

enum {
    FRONT_LEFT = 1 << 0,
    FRONT_RIGHT = 1 << 1,
    BACK_LEFT = 1 << 2,
    BACK_RIGHT = 1 << 3,
    FIRST_AUXILIARY = 1 << 4,
    FRONT = FRONT_LEFT | FRONT_RIGHT,
    BACK = BACK_LEFT | BACK_RIGHT,
    LEFT = FRONT_LEFT | BACK_LEFT,
    RIGHT = FRONT_RIGHT | BACK_RIGHT,
};

static unsigned buffers_named(GLenum name) {
    /* From GL_FRONT_LEFT on. */
    static const unsigned named[] = {
        FRONT_LEFT, FRONT_RIGHT, BACK_LEFT, BACK_RIGHT, FRONT, BACK, LEFT, RIGHT, FRONT | BACK,
    };
    if (name >= GL_AUX0 && name <= GL_AUX3) {
        return FIRST_AUXILIARY << (name - GL_AUX0);
    }
    return name - GL_FRONT_LEFT < COUNT_OF(named) ? named[name - GL_FRONT_LEFT] : 0;
}

unsigned window_drawn_buffers(void) {
    assert(gl_guard_is_active());
    if (!gl_has(GL_FEATURE_DESKTOP)) {
        return BACK_LEFT;
    }
    struct gl_object previous =
        gl_object_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER, 0, GL_DRAW_FRAMEBUFFER});
    unsigned buffers = 0;
    for (GLint i = gl_get_integer(GL_MAX_DRAW_BUFFERS); i-- > 0;) {
        buffers |= buffers_named((GLenum)gl_get_integer(GL_DRAW_BUFFER0 + i));
    }
    if (!gl_get_integer(GL_STEREO)) {
        buffers &= ~(unsigned)RIGHT;
    }
    if (!gl_get_integer(GL_DOUBLEBUFFER) && (buffers & FRONT_LEFT)) {
        buffers = (buffers & ~(unsigned)FRONT_LEFT) | BACK_LEFT;
    }
    gl_object_bind(previous);
    return buffers;
}

/*
 * The copy is kept upside down. Mesa stores a window that way, and turning it over takes a shader
 * that rounds the depths.
 */
static bool blit(struct transfer *transfer, const struct attachment *from,
                 const struct attachment *to, const struct gl_level *level) {
    GLbitfield aspects = gl_format_aspects(level->internal_format);
    if (!transfer_attach(transfer, GL_READ_FRAMEBUFFER, from, aspects) ||
        !transfer_attach(transfer, GL_DRAW_FRAMEBUFFER, to, aspects)) {
        return false;
    }
    gl_guard_failed();
    gl_BlitFramebuffer(0, 0, level->width, level->height, 0, level->height, level->width, 0,
                       aspects, GL_NEAREST);
    return !gl_guard_failed();
}

/* Named 0 where the driver cannot make it. */
static struct attachment copy_window(const struct gl_level *level) {
    struct attachment copy = {0};
    if (level->internal_format && gl_has(GL_FEATURE_READ_FRAMEBUFFER)) {
        struct transfer transfer;
        transfer_begin(&transfer);
        copy = image_create_like(level);
        if (copy.object.name && !blit(&transfer, &window, &copy, level)) {
            log_debug(LOG_DRIVER, "the window cannot be blitted to an image of format %#x",
                      level->internal_format);
            gl_object_delete(copy.object);
            copy.object.name = 0;
        }
        transfer_end(&transfer);
    }
    return copy;
}

static void save_depth(struct window_snapshot *snapshot, const struct window_config *config) {
    snapshot->depth_level = window_depth_level(config);
    if (!snapshot->depth_level.samples) {
        snapshot->depth = copy_window(&snapshot->depth_level);
    }
}

/* Reading resolves samples, and a driver may clamp floats as it reads them. */
static void save_exact_color(struct window_snapshot *snapshot, const struct window_config *config) {
    struct gl_object previous =
        gl_object_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER, 0, GL_DRAW_FRAMEBUFFER});
    GLint bits = attachment_bits(GL_GREEN_BITS);
    struct gl_level level = {GL_RENDERBUFFER, 0, config->width,
                             config->height,  1, gl_get_integer(GL_SAMPLES)};
    if ((level.samples || bits > 10) && gl_has(GL_FEATURE_ES3)) {
        level.internal_format = window_format(&gl_current->features, bits,
                                              attachment_bits(GL_ALPHA_BITS) > 0, config->is_srgb);
    }
    gl_object_bind(previous);
    snapshot->exact_color_level = level;
    snapshot->exact_color = copy_window(&level);
}

bool window_snapshot_save(struct window_snapshot *snapshot, const struct window_config *config,
                          struct error *error) {
    assert(gl_guard_is_active());
    struct gl_level level = window_level(config);
    if (!config->width) {
        return true;
    }
    save_depth(snapshot, config);
    save_exact_color(snapshot, config);
    return pixels_read(&snapshot->color, &window, &level, error);
}

static GLenum texture_format(const struct pixels *color, const struct window_config *config) {
    if (color->format == PIXEL_RGBA32F) {
        return GL_RGBA32F;
    }
    if (color->format == PIXEL_RGB10_A2) {
        return GL_RGB10_A2;
    }
    /* Sampling decodes what the window then encodes again. */
    return config->is_srgb && gl_current->features.is_es && gl_has(GL_FEATURE_ES3) ? GL_SRGB8_ALPHA8
                                                                                   : GL_RGBA;
}

/* By a draw, since a blit cannot write to a multisampled window and GLES 2 has none. */
static void restore_color(const struct pixels *color, const struct window_config *config) {
    static const char copy_texels[] =
        "uniform sampler2D texels;\n"
        "varying vec2 position;\n"
        "void main() {\n"
        "    gl_FragColor = texture2D(texels, position);\n"
        "}\n";
    /* GLES 2 has no sRGB textures. */
    static const char decode_texels[] =
        "uniform sampler2D texels;\n"
        "varying vec2 position;\n"
        "void main() {\n"
        "    vec4 c = texture2D(texels, position);\n"
        "    vec3 curve = pow((c.rgb + 0.055) / 1.055, vec3(2.4));\n"
        "    gl_FragColor = vec4(mix(c.rgb / 12.92, curve, step(0.04045, c.rgb)), c.a);\n"
        "}\n";
    bool decodes = config->is_srgb && gl_current->features.is_es && !gl_has(GL_FEATURE_ES3);
    struct gl_level level = window_level(config);
    level.internal_format = texture_format(color, config);
    level.format = pixels_layout(color->format).format;
    level.type = pixels_layout(color->format).type;
    struct attachment texture = image_create_like(&level);
    if (!texture.object.name) {
        return;
    }
    struct quad quad;
    struct error ignored; /* the comparison that follows a replay reports the damage */
    if (quad_begin(&quad,
                   (struct gl_program_recipe){.fragment = decodes ? decode_texels : copy_texels},
                   texture.object, &level, &ignored)) {
        gl_TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, level.width, level.height, level.format,
                         level.type, color->data);
        quad_draw();
    }
    quad_end(&quad);
    gl_object_delete(texture.object);
}

void window_snapshot_restore(const struct window_snapshot *snapshot,
                             const struct window_config *config) {
    assert(gl_guard_is_active());
    struct transfer transfer;
    transfer_begin(&transfer);
    if (snapshot->exact_color.object.name) {
        blit(&transfer, &snapshot->exact_color, &window, &snapshot->exact_color_level);
    } else if (snapshot->color.data) {
        restore_color(&snapshot->color, config);
    }
    if (snapshot->depth.object.name) {
        blit(&transfer, &snapshot->depth, &window, &snapshot->depth_level);
    }
    transfer_end(&transfer);
}

void window_snapshot_finish(struct window_snapshot *snapshot) {
    if (snapshot->depth.object.name && gl_current) {
        gl_object_delete(snapshot->depth.object);
    }
    if (snapshot->exact_color.object.name && gl_current) {
        gl_object_delete(snapshot->exact_color.object);
    }
    pixels_finish(&snapshot->color);
    *snapshot = (struct window_snapshot){0};
}
