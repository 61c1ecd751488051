#include "inject/gl/windowing/egl.h"

#include "base/log.h"
#include "gl/context.h"
#include "inject/gl/kms/kms.h"
#include "inject/gl/windowing/egl_guard.h"
#include "inject/gl/windowing/native_fence.h"
#include "inject/input/display_lock.h"

#include <stdlib.h>

struct egl_surface {
    struct gl_surface gl;
    EGLDisplay display;
    EGLSurface handle;
    EGLContext hud_context;
    EGLint swap_interval;
    EGLSync native_fence;   /* the app's latest, if the surface `has_native_fence` */
    struct kms_screen *kms; /* while a frozen frame is shown on it */
};

/* For the list alone, and never held across a call to the driver. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct known_display {
    EGLDisplay handle;
    struct native_window native;
}) displays;

static EGLint query(const struct egl_surface *surface, EGLint attribute) {
    EGLint value = 0;
    EGL(eglQuerySurface)(surface->display, surface->handle, attribute, &value);
    return value;
}

/* For calls that may ask the X server on a thread that does not present. */
static void begin_requests(void) {
    display_lock_suspend();
    egl_guard_begin();
}

static void end_requests(void) {
    egl_guard_end();
    display_lock_resume();
}

static void refresh(struct gl_surface *gl) {
    struct egl_surface *surface = (struct egl_surface *)gl;
    bool is_window = gl->base.native.is_window;
    begin_requests();
    gl->base.width = query(surface, EGL_WIDTH);
    gl->base.height = query(surface, EGL_HEIGHT);
    gl->is_single_buffered = is_window && query(surface, EGL_RENDER_BUFFER) == EGL_SINGLE_BUFFER;
    gl->keeps_contents = !is_window || query(surface, EGL_SWAP_BEHAVIOR) == EGL_BUFFER_PRESERVED;
    end_requests();
}

static EGLConfig find_config(const struct egl_surface *surface) {
    const EGLint same_config[] = {EGL_CONFIG_ID, query(surface, EGL_CONFIG_ID), EGL_NONE};
    EGLConfig config = NULL;
    EGL(eglChooseConfig)(surface->display, same_config, &config, 1, &(EGLint){0});
    return config;
}

/* Of the app's own API, which the surface is known to suit. */
static EGLContext create_hud_context(const struct egl_surface *surface) {
    EGLConfig config = find_config(surface);
    bool is_es = !gl_current || gl_current->features.is_es;
    EGLenum app_api = EGL(eglQueryAPI)();
    EGL(eglBindAPI)(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    /* Desktop GL's default context is a compatibility one, which takes the same shaders. */
    EGLContext context = EGL_NO_CONTEXT;
    for (EGLint version = 3; !context && version >= 2; version--) {
        const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, version, EGL_NONE};
        context = EGL(eglCreateContext)(surface->display, config, EGL_NO_CONTEXT,
                                        is_es ? attributes : NULL);
    }
    EGL(eglBindAPI)(app_api);
    return context;
}

static bool bind_hud_context(struct egl_surface *surface, struct error *error) {
    if (!surface->hud_context) {
        surface->hud_context = create_hud_context(surface);
    }
    if (!surface->hud_context) {
        return FAIL(error, "the driver would not make a second context");
    }
    /* The app may have asked for no flush when its context is released. */
    gl_Flush();
    return EGL(eglMakeCurrent)(surface->display, surface->handle, surface->handle,
                               surface->hud_context) ||
           FAIL(error, "the driver would not bind a second context (EGL error 0x%x)",
                EGL(eglGetError)());
}

/* The guard lasts until the context is left. */
static enum hud_entry enter_hud_context(struct gl_surface *gl, bool may_skip, struct error *error) {
    (void)may_skip;
    egl_guard_begin();
    bool is_bound = bind_hud_context((struct egl_surface *)gl, error);
    if (!is_bound) {
        egl_guard_end();
    }
    return is_bound ? HUD_ENTERED : HUD_REFUSED;
}

static EGLSurface to_surface(uintptr_t handle) {
    return (EGLSurface)gl_offset_pointer((GLintptr)handle);
}

static bool make_current(const struct context_binding *app) {
    egl_guard_begin();
    bool is_current = EGL(eglMakeCurrent)(app->display, to_surface(app->draw),
                                          to_surface(app->read), app->context);
    egl_guard_end();
    return is_current;
}

static void leave_hud_context(struct gl_surface *gl) {
    const struct egl_surface *surface = (struct egl_surface *)gl;
    if (gl->has_native_fence) {
        native_fence_extend(surface->display, surface->native_fence);
    }
    make_current(&app_binding);
    egl_guard_end();
}

static bool has_extension(EGLDisplay display, const char *name) {
    const char *extensions = EGL(eglQueryString)(display, EGL_EXTENSIONS);
    return extensions && text_has_word(extensions, name);
}

static bool has_surfaceless_contexts(struct gl_surface *gl) {
    egl_guard_begin();
    bool has = has_extension(((struct egl_surface *)gl)->display, "EGL_KHR_surfaceless_context");
    egl_guard_end();
    return has;
}

/* A release goes by the thread's API in older EGL, which releasing the thread does not. */
static bool bind_without_surface(struct gl_surface *gl, bool is_bound) {
    const struct egl_surface *surface = (struct egl_surface *)gl;
    egl_guard_begin();
    bool is_done = is_bound ? EGL(eglMakeCurrent)(surface->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                                  surface->hud_context)
                            : EGL(eglReleaseThread)();
    egl_guard_end();
    return is_done;
}

static void drop_hud_context(struct gl_surface *gl) {
    struct egl_surface *surface = (struct egl_surface *)gl;
    if (surface->hud_context) {
        egl_guard_begin();
        EGL(eglDestroyContext)(surface->display, surface->hud_context);
        egl_guard_end();
        surface->hud_context = EGL_NO_CONTEXT;
    }
}

/* On KMS a swap shows nothing until the app flips, and the app is being held. */
static bool show_on_kms(struct egl_surface *surface) {
    struct error error;
    struct image image = {0};
    if (!surface->kms) {
        surface->kms =
            kms_take_screen(gl_offset_pointer((GLintptr)surface->gl.base.native.id), &error);
    }
    bool is_shown =
        surface->kms &&
        renderer_read_surface(surface->gl.base.width, surface->gl.base.height, &image, &error) &&
        kms_show(surface->kms, &image, &error);
    if (!is_shown) {
        log_message("the frozen frame cannot be shown: %s", error.text);
    }
    image_finish(&image);
    return is_shown;
}

bool egl_swap_would_hang(const struct gl_surface *surface) {
    return surface && gl_current && gl_current->quirks.swap_hangs_without_x_server &&
           native_display_has_hung_up(&surface->base.native);
}

static bool swap(struct gl_surface *gl) {
    struct egl_surface *surface = (struct egl_surface *)gl;
    if (egl_swap_would_hang(gl)) {
        return false;
    }
    return gl->base.native.kind == NATIVE_GBM
               ? show_on_kms(surface)
               : EGL(eglSwapBuffers)(surface->display, surface->handle);
}

static int swap_interval(struct gl_surface *gl) {
    return ((struct egl_surface *)gl)->swap_interval;
}

static void set_vsync_off(struct gl_surface *gl, bool is_off) {
    const struct egl_surface *surface = (struct egl_surface *)gl;
    egl_guard_begin();
    EGL(eglSwapInterval)(surface->display, is_off ? 0 : surface->swap_interval);
    egl_guard_end();
}

/* With vsync, a hidden window's swap would block, and the freeze with it. */
static void set_frozen(struct gl_surface *gl, bool is_frozen) {
    struct egl_surface *surface = (struct egl_surface *)gl;
    if (gl->base.native.kind == NATIVE_GBM) {
        kms_restore_screen(surface->kms);
        surface->kms = NULL;
    } else if (gl->base.native.is_window) {
        set_vsync_off(gl, is_frozen || gl->vsync_is_off);
    }
}

static bool discards_damage_region(EGLDisplay display) {
    return has_extension(display, "EGL_KHR_partial_update") &&
           !has_extension(display, "EGL_EXT_buffer_age");
}

static struct gl_surface *create_surface(void *display, uintptr_t handle) {
    static const struct window_system_ops ops = {
        .refresh = refresh,
        .enter_hud_context = enter_hud_context,
        .leave_hud_context = leave_hud_context,
        .has_surfaceless_contexts = has_surfaceless_contexts,
        .bind_without_surface = bind_without_surface,
        .drop_hud_context = drop_hud_context,
        .swap = swap,
        .set_frozen = set_frozen,
        .swap_interval = swap_interval,
        .set_vsync_off = set_vsync_off,
    };
    struct egl_surface *surface = calloc(1, sizeof *surface);
    if (!surface) {
        return NULL;
    }
    gl_surface_init(&surface->gl, &ops);
    surface->display = display;
    surface->handle = to_surface(handle);
    surface->swap_interval = 1;
    egl_guard_begin();
    surface->gl.is_srgb = query(surface, EGL_GL_COLORSPACE) == EGL_GL_COLORSPACE_SRGB;
    surface->gl.discards_damage_region = discards_damage_region(display);
    egl_guard_end();
    return &surface->gl;
}

static void *create_stand_in(const struct context_recipe *recipe) {
    begin_requests();
    EGLenum app_api = EGL(eglQueryAPI)();
    EGL(eglBindAPI)(gl_current->features.is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    EGLContext context =
        EGL(eglCreateContext)(app_binding.display, recipe->config, app_binding.context,
                              recipe->has_attributes ? recipe->attributes : NULL);
    EGL(eglBindAPI)(app_api);
    end_requests();
    return context;
}

static uintptr_t create_pbuffer(void) {
    const struct egl_surface *like = (struct egl_surface *)gl_surface_current;
    if (!like) {
        return 0;
    }
    const EGLint attributes[] = {EGL_WIDTH,
                                 like->gl.base.width,
                                 EGL_HEIGHT,
                                 like->gl.base.height,
                                 like->gl.is_srgb ? EGL_GL_COLORSPACE : EGL_NONE,
                                 EGL_GL_COLORSPACE_SRGB,
                                 EGL_NONE};
    begin_requests();
    EGLSurface pbuffer = EGL(eglCreatePbufferSurface)(like->display, find_config(like), attributes);
    end_requests();
    return (uintptr_t)pbuffer;
}

static void destroy_stand_in(const struct context_binding *made) {
    begin_requests();
    if (made->draw) {
        EGL(eglDestroySurface)(made->display, to_surface(made->draw));
    }
    if (made->context) {
        EGL(eglDestroyContext)(made->display, made->context);
    }
    end_requests();
}

const struct windowing egl_windowing = {make_current, create_surface, create_stand_in,
                                        create_pbuffer, destroy_stand_in};

static struct known_display *find_display(EGLDisplay handle) {
    ARRAY_FOR_EACH (display, &displays) {
        if (display->handle == handle) {
            return display;
        }
    }
    return NULL;
}

void egl_note_display(EGLDisplay display, enum native_kind kind, void *native) {
    static const struct gl_lookup_guard guard = {egl_guard_begin, egl_guard_end};
    gl_driver_guard_lookups(&guard);
    pthread_mutex_lock(&lock);
    struct known_display *known = find_display(display);
    known = known ? known : ARRAY_PUSH(&displays);
    if (known) {
        *known = (struct known_display){display, {kind, native}};
    }
    pthread_mutex_unlock(&lock);
}

void egl_note_window(EGLDisplay display, EGLSurface handle, const void *native, bool is_pointer) {
    pthread_mutex_lock(&lock);
    const struct known_display *known = find_display(display);
    struct native_window window = known ? known->native : (struct native_window){0};
    pthread_mutex_unlock(&lock);
    window.is_window = true;
    window.id = native_window_id(window.kind, native, is_pointer);
    struct gl_surface *surface = create_surface(display, (uintptr_t)handle);
    if (surface) {
        surface->base.native = window;
    }
    objects_add_surface(display, (uintptr_t)handle, surface);
}

void egl_note_swap_interval(EGLint interval) {
    if (app_binding.windowing == &egl_windowing && gl_surface_current) {
        ((struct egl_surface *)gl_surface_current)->swap_interval = interval;
    }
}

/* A compositor or an X server waits for the swap's own fence, which the HUD comes before. */
void egl_note_native_fence(EGLDisplay display, EGLSync sync) {
    struct egl_surface *surface = (struct egl_surface *)gl_surface_current;
    if (app_binding.windowing == &egl_windowing && surface &&
        (gl_surface_current->base.native.kind == NATIVE_GBM ||
         gl_surface_current->base.native.kind == NATIVE_NONE)) {
        native_fence_note(display, sync);
        surface->native_fence = sync;
        gl_surface_current->has_native_fence = true;
    }
}
