/* Links that fail. Every fourth frame ends with a program in use that has since failed to link. */
#include "tests/programs/replay/random/random.h"

#include <stdio.h>

static GLuint never_linked;
static GLuint relinked;
static GLuint sound; /* vertex shaders */
static GLuint unsound;
static bool is_broken;

/* It is kept alive by a program that it is never taken from. */
static GLuint attach_vertex_shader(GLuint program, const char *source) {
    GLuint shader;
    paint_attach(program, GL_VERTEX_SHADER, source);
    glGetAttachedShaders(program, 1, NULL, &shader);
    return shader;
}

static void set_up(void) {
    never_linked = glCreateProgram();
    unsound = attach_vertex_shader(never_linked, "void missing(); void main() { missing(); }");
    sound = attach_vertex_shader(glCreateProgram(), paint_vertex_shader);
    relinked = glCreateProgram();
    glAttachShader(relinked, sound);
    paint_attach(relinked, GL_FRAGMENT_SHADER,
                 "void main() { gl_FragColor = vec4(0.2, 0.4, 0.8, 0.6); }");
    paint_link(relinked);
}

static void use_after_failed_link(void) {
    glLinkProgram(never_linked);
    glUseProgram(never_linked);
    printf("kept error %x\n", glGetError());
}

static void begin_frame(int frame) {
    (void)frame;
    if (is_broken) {
        random_bind_target();
        random_draw();
        glLinkProgram(relinked);
        random_use_main_program();
        is_broken = false;
    }
}

/* The old executable stays in use. */
static void end_frame(int frame) {
    if (frame % 4 != 0) {
        return;
    }
    glUseProgram(relinked);
    glUniform4f(glGetUniformLocation(relinked, "area"), 0.25F, 0.25F, 0.5F, 0.5F);
    glDetachShader(relinked, sound);
    glAttachShader(relinked, unsound);
    glLinkProgram(relinked);
    glDetachShader(relinked, unsound);
    glAttachShader(relinked, sound);
    is_broken = true;
}

const struct random_part random_links = {set_up, begin_frame, use_after_failed_link, end_frame};
