#include "frame_debugger/describe.h"

#include "base/number.h"
#include "frame_debugger/replay.h"
#include "gl/context.h"
#include "gl/names.h"

#include <inttypes.h>

static GLenum read_filter(const struct gl_sampled *sampled, GLenum filter) {
    GLint value = GL_NONE;
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    gl_ActiveTexture(GL_TEXTURE0 + sampled->unit);
    GLuint sampler = gl_has(GL_FEATURE_ES3) ? (GLuint)gl_get_integer(GL_SAMPLER_BINDING) : 0;
    if (sampler) {
        gl_GetSamplerParameteriv(sampler, filter, &value);
    } else {
        gl_GetTexParameteriv(sampled->texture.target, filter, &value);
    }
    gl_ActiveTexture((GLenum)app_unit);
    return (GLenum)value;
}

struct texture_description describe_texture(const struct gl_sampled *sampled) {
    struct texture_description description = {
        .min_filter = read_filter(sampled, GL_TEXTURE_MIN_FILTER),
        .mag_filter = read_filter(sampled, GL_TEXTURE_MAG_FILTER),
    };
    gl_object_describe(sampled->texture, description.name, sizeof description.name);
    struct gl_texture_layout layout;
    gl_texture_layout(sampled->texture, &layout);
    ARRAY_FOR_EACH (level, &layout.levels) {
        description.levels = MAX_OF(description.levels, level->level + 1);
        if (level->width > description.base.width) {
            description.base = *level;
        }
    }
    ARRAY_FINISH(&layout.levels);
    return description;
}

void describe_program(char *text, size_t size) {
    struct gl_object program = {GL_OBJECT_PROGRAM, gl_program_for_stage(GL_FRAGMENT_SHADER)};
    if (program.name || !gl_has(GL_FEATURE_FIXED_FUNCTION)) {
        gl_object_describe(program, text, size);
    } else {
        text_format(text, size, "fixed function");
    }
}

void describe_raster_state(char *text, size_t size) {
    static const struct {
        GLenum capability;
        const char *name;
    } switches[] = {
        {GL_BLEND, "blend"},
        {GL_DEPTH_TEST, "depth"},
        {GL_STENCIL_TEST, "stencil"},
        {GL_CULL_FACE, "cull"},
    };
    text[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (gl_IsEnabled(switches[i].capability)) {
            text_format_more(text, size, "%s%s", text[0] ? ", " : "", switches[i].name);
        }
    }
    if (!text[0]) {
        text_format(text, size, "no tests, no blend");
    }
}

PRINTF_LIKE(3)
static void add_line(struct draw_details *details, const char *label, const char *format, ...) {
    if (details->count < COUNT_OF(details->lines)) {
        struct draw_detail *line = &details->lines[details->count++];
        line->label = label;
        va_list arguments;
        va_start(arguments, format);
        text_vformat(line->value, sizeof line->value, format, arguments);
        va_end(arguments);
    }
}

static void add_geometry(struct draw_details *details, const struct gl_draw *draw) {
    if (!draw) {
        return;
    }
    char size[64] = "sized by the GPU";
    if (draw->count_list) {
        text_format(size, sizeof size, "%" PRIdPTR " parts", (intptr_t)draw->drawcount);
    } else if (!draw->is_indirect) {
        text_format(size, sizeof size, "%d %s", draw->count, draw->type ? "indices" : "vertices");
    }
    if (draw->instancecount != 1) {
        text_format_more(size, sizeof size, " × %d", draw->instancecount);
    }
    add_line(details, "mode", "%s", gl_short_name(gl_primitive_name(draw->mode)));
    add_line(details, "size", "%s", size);
}

static void add_textures(struct draw_details *details) {
    struct gl_sampled sampled[GL_MOST_SAMPLED];
    size_t count = gl_sampled_textures(sampled);
    for (size_t i = 0; i < count; i++) {
        struct texture_description texture = describe_texture(&sampled[i]);
        const char *label = i == 0 ? "samples" : "";
        if (texture.base.width) {
            add_line(details, label, "%s %d×%d", texture.name, texture.base.width,
                     texture.base.height);
        } else {
            add_line(details, label, "%s", texture.name);
        }
    }
}

void describe_draw(const struct frame *frame, const struct frame_event *event,
                   struct draw_details *details) {
    char text[FRAME_NAME_SIZE];
    const struct frame_target *target = &frame->summary.targets.items[event->target];
    details->count = 0;
    add_line(details, "call", "%s", event->call);
    if (event->groups[0]) {
        add_line(details, "group", "%s", event->groups);
    }
    add_geometry(details, replay_draw_of(event));
    add_line(details, "target", "%s %d×%d", target->name, target->width, target->height);
    if (target->format) {
        add_line(details, "", "%s", gl_short_name(target->format));
    }
    describe_program(text, sizeof text);
    add_line(details, "shader", "%s", text);
    describe_raster_state(text, sizeof text);
    add_line(details, "raster", "%s", text);
    add_textures(details);
}
