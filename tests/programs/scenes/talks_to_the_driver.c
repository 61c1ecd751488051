/*
 * Calls that the driver refuses, markers, and a shader that does not compile. TEST_DEBUG says how
 * the app receives messages: callback, muted (a callback, with the output off), log, or not at all.
 */
#include "tests/programs/support/scene.h"

#include <stdio.h>
#include <string.h>

static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar *message, const void *data) {
    (void)id;
    printf("message %x %x %x %s %.*s\n", source, type, severity, (const char *)data,
           length < 60 ? length : 60, message);
}

static void set_up(void) {
    if (scene_is_told("TEST_DEBUG", "callback") || scene_is_told("TEST_DEBUG", "muted")) {
        glDebugMessageCallback(print_message, "mine");
    }
    if (scene_is_told("TEST_DEBUG", "callback") || scene_is_told("TEST_DEBUG", "log")) {
        glEnable(GL_DEBUG_OUTPUT);
    }
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, (const char *[]){"void main() { missing_name; }"}, NULL);
    glCompileShader(shader);
    GLint is_compiled = true;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    printf("compiled %d\n", is_compiled);
}

static void print_debug_state(void) {
    void *callback = NULL;
    void *data = NULL;
    GLint is_on = -1;
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &data);
    glGetIntegerv(GL_DEBUG_OUTPUT, &is_on);
    printf("debug %d %d %d %d %s\n", is_on, glIsEnabled(GL_DEBUG_OUTPUT), callback != NULL,
           callback == (void *)print_message, data ? (const char *)data : "none");
    char text[1024];
    GLenum type;
    while (glGetDebugMessageLog(1, sizeof text, NULL, &type, NULL, NULL, NULL, text)) {
        printf("logged %x %.60s\n", type, text);
    }
}

static void draw(int frame) {
    static char endless[20000];
    paint_clear(frame);
    glDrawArrays(GL_TRIANGLES, 0, -1);
    paint_fill((struct area){0, 0, 0.5F, 0.5F}, 0xff00ff);
    glBindTexture(GL_FLOAT, 0);
    printf("error %x\n", glGetError());
    printf("error %x\n", glGetError());
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 1,
                         GL_DEBUG_SEVERITY_NOTIFICATION, 12, "level loaded, and no more of this");
    if (frame == 2) {
        memset(endless, 'x', sizeof endless - 1);
        SCENE_EXTENSION(glInsertEventMarkerEXT)(0, "\"</b> %n é \xff\x1b[0m");
        SCENE_EXTENSION(glInsertEventMarkerEXT)(0, endless);
        glGetError();
    }
    print_debug_state();
    glEnable(GL_FLOAT);
}

const struct scene scene = {set_up, draw};
