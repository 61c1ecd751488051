/*
 * It keeps a program's binary in the file program.bin, as Qt and game engines do, and says whether
 * it loaded or compiled it. The left half is red, from a program that is always compiled. The right
 * half is the cached program's, in the green TEST_GREEN, and it discards its top. TEST_WAY is:
 *   oes        it uses the extension's functions
 *   at_once    it loads the binary as soon as it has fetched it
 *   resaves    it fetches the binary again after loading it
 *   blanks     it gives its shader other text between compiling and linking
 *   short      it first fetches another program into the same buffer, with too little room
 *   pipeline   the cached program is the geometry stage of a pipeline
 */
#include "tests/programs/support/scene.h"

#include <EGL/egl.h>
#include <err.h>
#include <stdio.h>

#define ES32 "#version 320 es\nprecision highp float;\n"

static const char geometry_shader[] = ES32
    "layout(triangles) in;\n"
    "layout(triangle_strip, max_vertices = 3) out;\n"
    "void main() {\n"
    "    for (int i = 0; i < 3; i++) {\n"
    "        gl_Position = gl_in[i].gl_Position;\n"
    "        EmitVertex();\n"
    "    }\n"
    "}";

static struct {
    GLenum format;
    GLint size;
    char bytes[1 << 18];
} binary;

static GLuint cached;
static GLuint pipeline;

static bool is_way(const char *way) {
    return scene_is_told("TEST_WAY", way);
}

static GLuint compile(void) {
    if (is_way("pipeline")) {
        return glCreateShaderProgramv(GL_GEOMETRY_SHADER, 1, &(const char *){geometry_shader});
    }
    char source[256];
    snprintf(source, sizeof source,
             "varying vec2 place;\n"
             "void main() {\n"
             "    if (place.y > 0.75) { discard; }\n"
             "    gl_FragColor = vec4(0.0, %d.0 / 255.0, 0.0, 1.0);\n"
             "}",
             scene_told_number("TEST_GREEN", 255));
    GLuint program = glCreateProgram();
    paint_attach(program, GL_FRAGMENT_SHADER, source);
    if (is_way("blanks")) {
        GLuint shader;
        glGetAttachedShaders(program, 1, NULL, &shader);
        glShaderSource(shader, 1, &(const char *){"/* blanked */"}, NULL);
    }
    paint_attach(program, GL_VERTEX_SHADER, paint_vertex_shader);
    return paint_link(program);
}

static void save(GLuint program) {
    glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &binary.size);
    (is_way("oes") ? SCENE_EXTENSION(glGetProgramBinaryOES) : glGetProgramBinary)(
        program, sizeof binary.bytes, NULL, &binary.format, binary.bytes);
    FILE *file = fopen("program.bin", "wb");
    if (!binary.size || !file || fwrite(&binary, sizeof binary, 1, file) != 1 || fclose(file)) {
        errx(1, "cannot save a program binary");
    }
}

static GLuint load(void) {
    FILE *file = fopen("program.bin", "rb");
    if (!file) {
        return 0;
    }
    GLuint program = glCreateProgram();
    GLint is_linked = GL_FALSE;
    if (is_way("pipeline")) {
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    }
    if (fread(&binary, sizeof binary, 1, file) == 1) {
        (is_way("oes") ? SCENE_EXTENSION(glProgramBinaryOES)
                       : glProgramBinary)(program, binary.format, binary.bytes, binary.size);
        glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    }
    fclose(file);
    return is_linked ? program : 0;
}

static void make_pipeline(void) {
    const char *vertex = ES32
        "layout(location = 0) in vec2 corner;\n"
        "void main() { gl_Position = vec4(corner.x, corner.y * 2.0 - 1.0, 0.0, 1.0); }";
    const char *fragment = ES32 "out vec4 color; void main() { color = vec4(0.0, 1.0, 0.0, 1.0); }";
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
    glUseProgramStages(pipeline, GL_GEOMETRY_SHADER_BIT, cached);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT,
                       glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment));
    glBindProgramPipeline(pipeline);
}

static void set_up(void) {
    cached = load();
    const char *origin = cached ? "loaded" : "compiled";
    if (!cached || is_way("resaves")) {
        cached = cached ? cached : compile();
        save(cached);
    }
    if (is_way("short")) {
        GLsizei length = binary.size;
        glGetProgramBinary(paint_program(NULL, NULL), 1, &length, &binary.format, binary.bytes);
    }
    cached = is_way("at_once") ? load() : cached;
    printf("%s, error %x\n", origin, glGetError());
    if (is_way("pipeline")) {
        make_pipeline();
    }
}

static void draw(int frame) {
    (void)frame;
    paint_clear(0x000080);
    paint_fill((struct area){0, 0, 0.5F, 1}, 0xff0000);
    if (pipeline) {
        glUseProgram(0);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    } else {
        paint_quad(cached, (struct area){0.5F, 0, 0.5F, 1});
    }
}

const struct scene scene = {set_up, draw};
