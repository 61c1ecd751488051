/* Prints what a call takes, in ns, against the null driver: the least of many batches. */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <stdio.h>
#include <time.h>

enum {
    BATCH = 20000,
    BATCHES = 200,
};

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void set_uniforms(void) {
    for (int i = 0; i < BATCH; i++) {
        glUniform1f(0, 1);
    }
}

static void bind_textures(void) {
    for (int i = 0; i < BATCH; i++) {
        glBindTexture(GL_TEXTURE_2D, 1 + i % 2);
    }
}

static void draw(void) {
    for (int i = 0; i < BATCH; i++) {
        glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
    }
}

int main(void) {
    void (*const batches[])(void) = {set_uniforms, bind_textures, draw};
    EGLDisplay display = eglGetPlatformDisplay(0, NULL, NULL);
    EGLSurface surface = eglCreatePbufferSurface(display, NULL, NULL);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, NULL, NULL, NULL));
    for (size_t kind = 0; kind < sizeof batches / sizeof batches[0]; kind++) {
        double min_ns = 1e18;
        for (int batch = 0; batch < BATCHES; batch++) {
            double began_ns = now_ns();
            batches[kind]();
            double ns = now_ns() - began_ns;
            min_ns = ns < min_ns ? ns : min_ns;
            eglSwapBuffers(display, surface);
        }
        printf("%.3f\n", min_ns / BATCH);
    }
    return 0;
}
