#include "tests/programs/clock/freezer.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

atomic_int current_frame;
static atomic_int running_threads;

bool is_told(const char *variable, const char *value) {
    const char *told = getenv(variable);
    return told && strcmp(told, value) == 0;
}

struct job {
    void *(*run)(void *data);
    const void *data;
};

static void *run_job(void *data) {
    struct job *job = data;
    job->run((void *)job->data);
    free(job);
    running_threads--;
    return NULL;
}

void start_thread(void *(*run)(void *data), const void *data) {
    struct job *job = malloc(sizeof *job);
    pthread_attr_t attributes;
    *job = (struct job){run, data};
    running_threads++;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&(pthread_t){0}, &attributes, run_job, job) != 0) {
        errx(1, "no thread");
    }
}

bool threads_are_running(void) {
    return running_threads > 0;
}

static void *listen_to_test(void *unused) {
    if (read(STDIN_FILENO, &(char){0}, 1) == 1) {
        when_frozen();
        puts("ready");
    }
    return unused;
}

/* Not through the scenes' runner, so that it also builds for other processors. */
static EGLSurface open_surface(EGLDisplay *display) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT, EGL_NONE};
    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    *display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    eglInitialize(*display, NULL, NULL);
    eglChooseConfig(*display, wanted, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        *display, config, (EGLint[]){EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE});
    EGLContext context = eglCreateContext(*display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    if (!eglMakeCurrent(*display, surface, surface, context)) {
        errx(1, "no context");
    }
    return surface;
}

int main(void) {
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarms, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    EGLDisplay display;
    EGLSurface surface = open_surface(&display);
    start_thread(listen_to_test, NULL);
    while (++current_frame <= FROZEN_FRAME || after_freeze(current_frame - FROZEN_FRAME)) {
        if (current_frame == FROZEN_FRAME) {
            before_freeze();
        }
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(display, surface);
    }
    return 0;
}
