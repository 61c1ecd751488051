#include "cli/doctor/checks.h"

#include "base/number.h"
#include "gl/context.h"
#include "inject/gl/windowing/egl_driver.h"
#include "profiler/gl/timing/calibration.h"
#include "profiler/gl/timing/timer_choice.h"

#include <stdlib.h>

static EGLDisplay display;
static const char *platform_name;

static bool try_platform(const char *name, EGLenum platform, void *native) {
    platform_name = name;
    display = EGL(eglGetPlatformDisplayEXT)(platform, native, NULL);
    return display && EGL(eglInitialize)(display, NULL, NULL);
}

static bool open_display(void) {
    if ((getenv("WAYLAND_DISPLAY") && try_platform("Wayland", EGL_PLATFORM_WAYLAND_KHR, NULL)) ||
        (getenv("DISPLAY") && try_platform("X11", EGL_PLATFORM_X11_KHR, NULL))) {
        return true;
    }
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    EGL(eglQueryDevicesEXT)(COUNT_OF(devices), devices, &count);
    for (EGLint i = 0; i < count; i++) {
        if (try_platform("a device", EGL_PLATFORM_DEVICE_EXT, devices[i])) {
            return true;
        }
    }
    platform_name = "the default display";
    display = EGL(eglGetDisplay)(EGL_DEFAULT_DISPLAY);
    return display && EGL(eglInitialize)(display, NULL, NULL);
}

static bool make_context(bool is_es) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE,
                             is_es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!EGL(eglBindAPI)(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !EGL(eglChooseConfig)(display, wanted, &config, 1, &count) || count == 0) {
        return false;
    }
    EGLContext context = EGL(eglCreateContext)(display, config, NULL, is_es ? version : NULL);
    if (!context || !EGL(eglMakeCurrent)(display, NULL, NULL, context)) {
        return false;
    }
    gl_context_set_current(gl_context_create(NULL));
    return gl_current != NULL;
}

/* Makes a GLES context current, as an app would get one. */
static bool open_context(struct error *error) {
    return (symbol_load_library("libEGL.so.1", NULL, 0, error) ||
            FAIL(error, "%s; install EGL (libegl1)", error->text)) &&
           (open_display() || FAIL(error,
                                   "no display could be opened; install your GPU's driver, "
                                   "or Mesa (libegl-mesa0)")) &&
           (make_context(true) || FAIL(error, "the driver made no GLES context without a surface"));
}

static void check_timer(void) {
    const int width = 1280;
    const int height = 720;
    struct error error;
    struct timer_facts facts = {0};
    if (!calibration_run(&facts, TIMER_AUTO, width, height, &error)) {
        doctor_say(CHECK_PROBLEM, "timer", "%s", error.text);
        return;
    }
    struct timer_calibration timer = facts.calibration;
    char evidence[96] = "the driver has no timer queries";
    if (timer.trust == STAMPS_BETWEEN_PASSES) {
        text_format(evidence, sizeof evidence, "queries are right only between passes");
    } else if (timer.trust == STAMPS_NOWHERE && timers_agree(timer.query_ms, timer.finish_ms)) {
        text_format(evidence, sizeof evidence, "this driver's queries are known to miss some work");
    } else if (number_known(timer.query_ms)) {
        text_format(evidence, sizeof evidence, "queries read %.0f%% of the clock",
                    timer.query_ms / timer.finish_ms * 100);
    }
    doctor_say(CHECK_OK, "timer", "%s, since %s; it adds about %.3f ms to a draw",
               choices_name(&timer_choices, timer.kind), evidence, timer.floor_ms);
}

static bool check_driver(void) {
    struct error error;
    bool has_egl = open_context(&error);
    if (has_egl) {
        doctor_say(CHECK_OK, "EGL", "%s, on %s", EGL(eglQueryString)(display, EGL_VENDOR),
                   platform_name);
        doctor_say(CHECK_OK, "renderer", "%s", gl_current->renderer);
        doctor_say(CHECK_OK, "OpenGL ES", "%s", gl_GetString(GL_VERSION));
        check_timer();
    } else {
        doctor_say(CHECK_PROBLEM, "EGL", "%s", error.text);
    }
    if (has_egl && make_context(false)) {
        doctor_say(CHECK_OK, "OpenGL", "%s", gl_GetString(GL_VERSION));
    } else if (has_egl) {
        doctor_say(CHECK_ABSENT, "OpenGL", "this driver offers only OpenGL ES");
    }
    bool has_glx = symbol_load_library("libGL.so.1", NULL, 0, &error);
    doctor_say(has_glx ? CHECK_OK : CHECK_ABSENT, "GLX", "%s",
               has_glx ? "libGL.so.1 is installed" : "only X11 apps that use it need libgl1");
    return has_egl || (has_glx && getenv("DISPLAY"));
}

static void check_counters(void) {
    doctor_say(CHECK_OK, "GL calls", "frame time, draws and triangles");
    bool has_queries = open_context(&(struct error){0}) && timer_has_queries();
    doctor_say(has_queries ? CHECK_OK : CHECK_ABSENT, "timer queries", "%s",
               has_queries ? "timestamps" : "profiles use the clock around glFinish");
}

const struct doctor_ops gl_doctor_ops = {
    .check_driver = check_driver,
    .check_counters = check_counters,
};
