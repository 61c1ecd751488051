/* EGL. Each hook leaves eglGetError as the app's own call did. */
#include "inject/gl/windowing/egl.h"
#include "base/guest.h"
#include "frame_debugger/gl/capture/capture.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/damage.h"
#include "inject/gl/hooks/no_error.h"
#include "inject/gl/hooks/symbol_clashes.h"
#include "inject/gl/hooks/tables.h"
#include "inject/gl/present.h"
#include "inject/gl/windowing/egl_guard.h"
#include "inject/gl/windowing/native_fence.h"
#include "profiler/gl/pixel_flow/pixel_flow.h"

static EGLDisplay hook_eglGetDisplay(EGLNativeDisplayType native) {
    EGLDisplay display = EGL(eglGetDisplay)(native);
    if (display) {
        egl_note_display(display, native_guess_kind((void *)native), (void *)native);
    }
    return display;
}

static EGLDisplay note_platform_display(EGLDisplay display, EGLenum platform, void *native) {
    static const EGLenum platforms[] = {
        [NATIVE_WAYLAND] = EGL_PLATFORM_WAYLAND_KHR,
        [NATIVE_XLIB] = EGL_PLATFORM_X11_KHR,
        [NATIVE_XCB] = EGL_PLATFORM_XCB_EXT,
        [NATIVE_GBM] = EGL_PLATFORM_GBM_KHR,
    };
    enum native_kind kind = COUNT_OF(platforms) - 1;
    while (kind != NATIVE_NONE && platforms[kind] != platform) {
        kind--;
    }
    if (display) {
        egl_note_display(display, kind, native);
    }
    return display;
}

static EGLDisplay hook_eglGetPlatformDisplay(EGLenum platform, void *native,
                                             const EGLAttrib *attributes) {
    return note_platform_display(EGL(eglGetPlatformDisplay)(platform, native, attributes), platform,
                                 native);
}

static EGLDisplay hook_eglGetPlatformDisplayEXT(EGLenum platform, void *native,
                                                const EGLint *attributes) {
    return note_platform_display(EGL(eglGetPlatformDisplayEXT)(platform, native, attributes),
                                 platform, native);
}

static EGLBoolean hook_eglTerminate(EGLDisplay display) {
    objects_remove_display(display);
    return EGL(eglTerminate)(display);
}

static EGLContext hook_eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                                        const EGLint *attributes) {
    symbol_clashes_rebind();
    struct no_error_request request =
        no_error_begin(attributes, EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_NONE);
    EGLContext context = EGL(eglCreateContext)(display, config, shared, request.attributes);
    if (context) {
        objects_add_context((struct context_binding){&egl_windowing, display, .context = context},
                            shared, request.is_kept);
        objects_note_recipe((struct context_binding){&egl_windowing, display, .context = context},
                            config, request.attributes, EGL_NONE);
    }
    no_error_end(&request);
    return context;
}

static EGLBoolean hook_eglDestroyContext(EGLDisplay display, EGLContext context) {
    objects_remove_context((struct context_binding){&egl_windowing, display, .context = context});
    return EGL(eglDestroyContext)(display, context);
}

static EGLSurface note_window(EGLSurface surface, EGLDisplay display, const void *native,
                              bool is_pointer) {
    if (surface) {
        egl_note_window(display, surface, native, is_pointer);
    }
    return surface;
}

static EGLSurface hook_eglCreateWindowSurface(EGLDisplay display, EGLConfig config,
                                              EGLNativeWindowType native,
                                              const EGLint *attributes) {
    return note_window(EGL(eglCreateWindowSurface)(display, config, native, attributes), display,
                       gl_offset_pointer((GLintptr)native), false);
}

static EGLSurface hook_eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config,
                                                      void *native, const EGLAttrib *attributes) {
    return note_window(EGL(eglCreatePlatformWindowSurface)(display, config, native, attributes),
                       display, native, true);
}

static EGLSurface hook_eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config,
                                                         void *native, const EGLint *attributes) {
    return note_window(EGL(eglCreatePlatformWindowSurfaceEXT)(display, config, native, attributes),
                       display, native, true);
}

static EGLBoolean hook_eglDestroySurface(EGLDisplay display, EGLSurface surface) {
    objects_remove_surface(display, (uintptr_t)surface);
    return EGL(eglDestroySurface)(display, surface);
}

static EGLBoolean hook_eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
                                      EGLContext context) {
    struct context_binding binding = {&egl_windowing, display, (uintptr_t)draw, (uintptr_t)read,
                                      context};
    objects_before_bind(binding);
    EGLBoolean is_bound = EGL(eglMakeCurrent)(display, draw, read, context);
    objects_after_bind(binding, is_bound);
    return is_bound;
}

static EGLBoolean hook_eglReleaseThread(void) {
    struct context_binding none = {&egl_windowing, app_binding.display};
    objects_before_bind(none);
    objects_after_bind(none, true);
    return EGL(eglReleaseThread)();
}

static EGLBoolean hook_eglSwapInterval(EGLDisplay display, EGLint interval) {
    EGLBoolean is_set = EGL(eglSwapInterval)(display, interval);
    if (is_set) {
        egl_note_swap_interval(interval);
    }
    return is_set;
}

static struct gl_surface *if_current(EGLSurface handle) {
    return objects_current_surface(&egl_windowing, (uintptr_t)handle);
}

struct swap {
    EGLDisplay display;
    EGLSurface handle;
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC with_damage;
    const EGLint *rectangles;
    EGLint count;
};

static EGLBoolean present(gl_swap *call_driver, const struct swap *swap) {
    struct gl_surface *surface = if_current(swap->handle);
    damage_before_swap(surface);
    return gl_present(surface, call_driver, swap);
}

static bool swap_whole(const struct gl_surface *surface, const void *arguments) {
    const struct swap *swap = arguments;
    return egl_swap_would_hang(surface) || EGL(eglSwapBuffers)(swap->display, swap->handle);
}

static EGLBoolean hook_eglSwapBuffers(EGLDisplay display, EGLSurface handle) {
    return present(swap_whole, &(struct swap){display, handle});
}

/* No rectangles means all of it. */
static bool swap_with_damage(const struct gl_surface *surface, const void *arguments) {
    const struct swap *swap = arguments;
    bool is_whole = surface && swap->count > 0 && swap->rectangles && damage_covers_all(surface);
    return egl_swap_would_hang(surface) ||
           swap->with_damage(swap->display, swap->handle, swap->rectangles,
                             is_whole ? 0 : swap->count);
}

static EGLBoolean hook_eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface handle,
                                                   const EGLint *rectangles, EGLint count) {
    return present(
        swap_with_damage,
        &(struct swap){display, handle, EGL(eglSwapBuffersWithDamageKHR), rectangles, count});
}

static EGLBoolean hook_eglSwapBuffersWithDamageEXT(EGLDisplay display, EGLSurface handle,
                                                   const EGLint *rectangles, EGLint count) {
    return present(
        swap_with_damage,
        &(struct swap){display, handle, EGL(eglSwapBuffersWithDamageEXT), rectangles, count});
}

static EGLBoolean hook_eglSetDamageRegionKHR(EGLDisplay display, EGLSurface handle,
                                             EGLint *rectangles, EGLint count) {
    struct gl_surface *surface = if_current(handle);
    enum damage_region region = surface && count >= 0 && !surface->keeps_contents
                                    ? damage_choose_region(surface, count > 0)
                                    : DAMAGE_REGION_AS_GIVEN;
    if (region == DAMAGE_REGION_UNSET) {
        egl_guard_app_error(EGL(eglGetError)());
        return EGL_TRUE;
    }
    return EGL(eglSetDamageRegionKHR)(display, handle, rectangles,
                                      region == DAMAGE_REGION_WHOLE ? 0 : count);
}

/* At once, since the size and the rest may go unread for some frames. */
static EGLBoolean hook_eglSurfaceAttrib(EGLDisplay display, EGLSurface handle, EGLint attribute,
                                        EGLint value) {
    EGLBoolean is_set = EGL(eglSurfaceAttrib)(display, handle, attribute, value);
    if (is_set && if_current(handle)) {
        gl_surface_current->window_system->refresh(gl_surface_current);
    }
    return is_set;
}

static EGLBoolean hook_eglQuerySurface(EGLDisplay display, EGLSurface handle, EGLint attribute,
                                       EGLint *value) {
    EGLBoolean is_answered = EGL(eglQuerySurface)(display, handle, attribute, value);
    if (is_answered && attribute == EGL_BUFFER_AGE_EXT && if_current(handle)) {
        *value = (EGLint)damage_buffer_age(gl_surface_current, (unsigned)*value);
    }
    return is_answered;
}

static void capture_export(void *source) {
    /* It acts on the app's objects as a command that is never replayed does. */
    if (capture_request_begin_call(GL_ID_Flush)) {
        capture_note_export(*(const struct gl_object *)source);
        capture_request_end_call(GL_ID_Flush);
    }
}

/* Whoever gets the image can read the texture or the renderbuffer. */
static void note_export(EGLContext context, EGLenum target, EGLClientBuffer name) {
    struct gl_object source = {target == EGL_GL_RENDERBUFFER ? GL_OBJECT_RENDERBUFFER
                                                             : GL_OBJECT_TEXTURE,
                               (GLuint)(uintptr_t)name};
    if (context) {
        pixel_flow_expose(source.kind, source.name);
        guest_run(capture_export, &source);
    }
}

static EGLImage hook_eglCreateImage(EGLDisplay display, EGLContext context, EGLenum target,
                                    EGLClientBuffer buffer, const EGLAttrib *attributes) {
    note_export(context, target, buffer);
    return EGL(eglCreateImage)(display, context, target, buffer, attributes);
}

static EGLImage hook_eglCreateImageKHR(EGLDisplay display, EGLContext context, EGLenum target,
                                       EGLClientBuffer buffer, const EGLint *attributes) {
    note_export(context, target, buffer);
    return EGL(eglCreateImageKHR)(display, context, target, buffer, attributes);
}

/* One that is given a descriptor is another's fence, which the app imports. */
static EGLSync note_sync(EGLSync sync, EGLDisplay display, EGLenum type, EGLAttrib fd) {
    if (sync && type == EGL_SYNC_NATIVE_FENCE_ANDROID && fd == EGL_NO_NATIVE_FENCE_FD_ANDROID) {
        egl_note_native_fence(display, sync);
    }
    return sync;
}

static EGLSync hook_eglCreateSync(EGLDisplay display, EGLenum type, const EGLAttrib *attributes) {
    bool has_fd = attributes && attributes[0] == EGL_SYNC_NATIVE_FENCE_FD_ANDROID;
    return note_sync(EGL(eglCreateSync)(display, type, attributes), display, type,
                     has_fd ? attributes[1] : EGL_NO_NATIVE_FENCE_FD_ANDROID);
}

static EGLSync hook_eglCreateSyncKHR(EGLDisplay display, EGLenum type, const EGLint *attributes) {
    bool has_fd = attributes && attributes[0] == EGL_SYNC_NATIVE_FENCE_FD_ANDROID;
    return note_sync(EGL(eglCreateSyncKHR)(display, type, attributes), display, type,
                     has_fd ? attributes[1] : EGL_NO_NATIVE_FENCE_FD_ANDROID);
}

static EGLint hook_eglDupNativeFenceFDANDROID(EGLDisplay display, EGLSync sync) {
    return native_fence_export(display, sync);
}

static EGLint hook_eglGetError(void) {
    return egl_guard_app_error(EGL(eglGetError)());
}

static EGLint hook_eglDebugMessageControlKHR(EGLDEBUGPROCKHR callback,
                                             const EGLAttrib *attributes) {
    return egl_guard_control_debug(callback, attributes);
}

static EGLBoolean hook_eglQueryDebugKHR(EGLint attribute, EGLAttrib *value) {
    return egl_guard_query_debug(attribute, value);
}

static void hook_eglSetBlobCacheFuncsANDROID(EGLDisplay display, EGLSetBlobFuncANDROID set,
                                             EGLGetBlobFuncANDROID get) {
    egl_guard_set_blob_cache(display, set, get);
}

static gl_function hook_eglGetProcAddress(const char *name) {
    return (gl_function)hooks_substitute(name, (void *)EGL(eglGetProcAddress)(name), CALLER);
}

#define HOOKS(X)                                                                                   \
    X(eglCreateContext)                                                                            \
    X(eglCreateImage)                                                                              \
    X(eglCreateImageKHR)                                                                           \
    X(eglCreatePlatformWindowSurface)                                                              \
    X(eglCreatePlatformWindowSurfaceEXT)                                                           \
    X(eglCreateSync)                                                                               \
    X(eglCreateSyncKHR)                                                                            \
    X(eglCreateWindowSurface)                                                                      \
    X(eglDebugMessageControlKHR)                                                                   \
    X(eglDestroyContext)                                                                           \
    X(eglDestroySurface)                                                                           \
    X(eglDupNativeFenceFDANDROID)                                                                  \
    X(eglGetDisplay)                                                                               \
    X(eglGetError)                                                                                 \
    X(eglGetPlatformDisplay)                                                                       \
    X(eglGetPlatformDisplayEXT)                                                                    \
    X(eglGetProcAddress)                                                                           \
    X(eglMakeCurrent)                                                                              \
    X(eglQueryDebugKHR)                                                                            \
    X(eglQuerySurface)                                                                             \
    X(eglReleaseThread)                                                                            \
    X(eglSetBlobCacheFuncsANDROID)                                                                 \
    X(eglSetDamageRegionKHR)                                                                       \
    X(eglSurfaceAttrib)                                                                            \
    X(eglSwapBuffers)                                                                              \
    X(eglSwapBuffersWithDamageEXT)                                                                 \
    X(eglSwapBuffersWithDamageKHR)                                                                 \
    X(eglSwapInterval)                                                                             \
    X(eglTerminate)

HOOKS(HOOK_EXPORT)
const struct hook egl_hooks[] = {HOOKS(HOOK_ROW){NULL}};
