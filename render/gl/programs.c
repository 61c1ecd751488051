#include "render/gl/programs.h"

#include "gl/program.h"

enum {
    POSITION,
    TEXEL,
    COLOR,
};

static const char *const attributes[] = {"position", "texel", "color", NULL};

static const char list_vertex[] =
    "uniform vec4 bounds;\n"
    "uniform float texel_size;\n"
    "attribute vec2 position;\n"
    "attribute vec2 texel;\n"
    "attribute vec4 color;\n"
    "varying vec2 uv;\n"
    "varying vec4 tint;\n"
    "void main() {\n"
    "    vec2 unit = (position - bounds.xy) / bounds.zw;\n"
    "    gl_Position = vec4(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);\n"
    "    uv = texel * texel_size;\n"
    "    tint = vec4(color.rgb * color.a, color.a);\n"
    "}\n";

static const char list_fragment[] =
    "uniform sampler2D glyphs;\n"
    "varying vec2 uv;\n"
    "varying vec4 tint;\n"
    "void main() {\n"
    "    gl_FragColor = tint * texture2D(glyphs, uv).a;\n"
    "}\n";

static const char copy_vertex[] =
    "attribute vec2 position;\n"
    "attribute vec2 texel;\n"
    "varying vec2 uv;\n"
    "void main() {\n"
    "    gl_Position = vec4(position, 0.0, 1.0);\n"
    "    uv = texel;\n"
    "}\n";

static const char copy_fragment_format[] =
    "uniform sampler2D texels;\n"
    "varying vec2 uv;\n"
    "void main() {\n"
    "    vec4 c = texture2D(texels, uv);\n"
    "%s%s"
    "    gl_FragColor = c;\n"
    "}\n";

/* Blending in linear light lets far more of a bright scene through, so coverage is raised too. */
static const char decode_srgb[] =
    "    c.rgb = mix(c.rgb / 12.92, pow((c.rgb + 0.055) / 1.055, vec3(2.4)),\n"
    "                step(0.04045, c.rgb));\n"
    "    c.a = 1.0 - (1.0 - c.a) * (1.0 - c.a);\n";

static GLuint build_copy(const struct gl_features *features, bool decodes, bool is_opaque,
                         struct error *error) {
    char fragment[512];
    text_format(fragment, sizeof fragment, copy_fragment_format, decodes ? decode_srgb : "",
                is_opaque ? "    c.a = 1.0;\n" : "");
    return gl_program_build(features, (struct gl_program_recipe){copy_vertex, fragment, attributes},
                            error);
}

bool programs_build(struct programs *programs, const struct gl_features *features,
                    struct error *error) {
    programs->features = *features;
    programs->list = gl_program_build(
        features, (struct gl_program_recipe){list_vertex, list_fragment, attributes}, error);
    if (!programs->list) {
        return false;
    }
    programs->list_bounds = gl_GetUniformLocation(programs->list, "bounds");
    programs->list_texel_size = gl_GetUniformLocation(programs->list, "texel_size");
    gl_EnableVertexAttribArray(POSITION);
    gl_EnableVertexAttribArray(TEXEL);
    return true;
}

void programs_use_for_list(const struct programs *programs, struct rect bounds, int atlas_side) {
    const GLsizei stride = sizeof(struct draw_vertex);
    gl_UseProgram(programs->list);
    gl_Uniform4f(programs->list_bounds, bounds.x, bounds.y, bounds.width, bounds.height);
    gl_Uniform1f(programs->list_texel_size, 1.0F / atlas_side);
    gl_VertexAttribPointer(POSITION, 2, GL_FLOAT, false, stride, NULL);
    gl_VertexAttribPointer(TEXEL, 2, GL_UNSIGNED_SHORT, false, stride,
                           gl_offset_pointer(offsetof(struct draw_vertex, texel)));
    gl_VertexAttribPointer(COLOR, 4, GL_UNSIGNED_BYTE, true, stride,
                           gl_offset_pointer(offsetof(struct draw_vertex, rgba)));
    gl_EnableVertexAttribArray(COLOR);
}

void programs_use_for_quads(void) {
    const GLsizei stride = sizeof(struct quad_vertex);
    gl_VertexAttribPointer(POSITION, 2, GL_FLOAT, false, stride, NULL);
    gl_VertexAttribPointer(TEXEL, 2, GL_FLOAT, false, stride,
                           gl_offset_pointer(offsetof(struct quad_vertex, texel)));
    gl_DisableVertexAttribArray(COLOR);
}

void programs_choose_copy(struct programs *programs, bool decodes, bool is_opaque) {
    GLuint *program = &programs->copies[decodes][is_opaque];
    struct error ignored; /* a driver that took the list's shaders takes these simpler ones */
    if (!*program) {
        *program = build_copy(&programs->features, decodes, is_opaque, &ignored);
    }
    gl_UseProgram(*program);
}

GLuint programs_create_texture(void) {
    GLuint name = 0;
    gl_GenTextures(1, &name);
    gl_BindTexture(GL_TEXTURE_2D, name);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl_TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return name;
}

void programs_draw_texture(struct programs *programs, struct rect viewport) {
    static const struct quad_vertex corners[] = {
        {{-1, -1}, {0, 0}}, {{1, -1}, {1, 0}}, {{-1, 1}, {0, 1}}, {{1, 1}, {1, 1}}};
    gl_BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
    programs_use_for_quads();
    programs_choose_copy(programs, false, false);
    gl_Viewport(viewport.x, viewport.y, viewport.width, viewport.height);
    gl_DrawArrays(GL_TRIANGLE_STRIP, 0, COUNT_OF(corners));
}
