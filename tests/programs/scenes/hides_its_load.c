/*
 * One costly draw and a cheap one. TEST_WAY says how the costly one is made:
 *   begin    by glBegin, in the fixed-function pipeline
 *   list     by a display list that moves and then comes back
 *   timed    inside a timer query of the app's own
 *   context  in a second context, with no surface
 *   thread   likewise, on a second thread
 */
#define PAINT_ON_DESKTOP
#include "tests/programs/support/scene.h"

#include <pthread.h>
#include <semaphore.h>

enum {
    LAYERS = 24,
    TURNS = 60,
    SIDE = 256,
};

static GLuint costly;
static GLuint list;
static GLuint query;
static EGLContext second;
static sem_t asked;
static sem_t done;

static bool is_way(const char *way) {
    return scene_is_told("TEST_WAY", way);
}

static void draw_layers(void) {
    glBegin(GL_QUADS);
    for (int layer = 0; layer < LAYERS; layer++) {
        glColor4fv((GLfloat[]){1, (GLfloat)layer / LAYERS, 0, 0.1F});
        glVertex2f(-1, -1);
        glVertex2dv((GLdouble[]){1, -1});
        glVertex2i(1, 1);
        glVertex2sv((GLshort[]){-1, 1});
    }
    glEnd();
}

static void make_current(EGLContext context) {
    EGLSurface surface = context == second ? EGL_NO_SURFACE : window_egl_surface(scene_window);
    eglMakeCurrent(window_egl_display(scene_window), surface, surface, context);
}

static void set_up_second(void) {
    eglBindAPI(EGL_OPENGL_API);
    make_current(second);
    paint_set_up();
    paint_new_framebuffer(paint_new_texture(SIDE, SIDE, 0));
    glViewport(0, 0, SIDE, SIDE);
    costly = paint_costly_program(TURNS);
}

static void *work(void *unused) {
    set_up_second();
    while (sem_wait(&asked) == 0) {
        paint_quad(costly, WHOLE_AREA);
        glFinish();
        sem_post(&done);
    }
    return unused;
}

static void set_up(void) {
    costly = paint_costly_program(TURNS);
    glGenQueries(1, &query);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glPushMatrix();
    glRotatef(2, 0, 0, 1);
    draw_layers();
    glPopMatrix();
    glEndList();
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    second = eglCreateContext(window_egl_display(scene_window), window_egl_config(scene_window),
                              window_egl_context(scene_window), NULL);
    if (is_way("thread")) {
        sem_init(&asked, 0, 0);
        sem_init(&done, 0, 0);
        pthread_create(&(pthread_t){0}, NULL, work, NULL);
    } else if (is_way("context")) {
        set_up_second();
        make_current(window_egl_context(scene_window));
    }
}

static void draw_fixed(void) {
    glUseProgram(0);
    glEnable(GL_BLEND);
    if (is_way("list")) {
        glCallList(list);
    } else {
        draw_layers();
    }
    glDisable(GL_BLEND);
}

static void draw(int frame) {
    paint_clear((unsigned)frame);
    if (is_way("thread")) {
        sem_post(&asked);
        sem_wait(&done);
    } else if (is_way("context")) {
        make_current(second);
        paint_quad(costly, WHOLE_AREA);
        make_current(window_egl_context(scene_window));
    } else if (is_way("timed")) {
        glBeginQuery(GL_TIME_ELAPSED, query);
        paint_quad(costly, WHOLE_AREA);
        glEndQuery(GL_TIME_ELAPSED);
    } else {
        draw_fixed();
    }
    paint_fill((struct area){0, 0, 0.1F, 0.1F}, 0xff0000);
}

const struct scene scene = {set_up, draw};
