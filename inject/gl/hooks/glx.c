/* GLX. */
#include "inject/gl/windowing/glx.h"
#include "inject/gl/damage.h"
#include "inject/gl/hooks/no_error.h"
#include "inject/gl/hooks/symbol_clashes.h"
#include "inject/gl/hooks/tables.h"
#include "inject/gl/present.h"

static struct no_error_request begin_context(const int *attributes) {
    return no_error_begin(attributes, GLX_CONTEXT_OPENGL_NO_ERROR_ARB, None);
}

static GLXContext note_context(GLXContext context, Display *display, GLXContext shared,
                               GLXFBConfig config, struct no_error_request *request) {
    symbol_clashes_rebind();
    if (context) {
        objects_add_context((struct context_binding){&glx_windowing, display, .context = context},
                            shared, request->is_kept);
        objects_note_recipe((struct context_binding){&glx_windowing, display, .context = context},
                            config, request->attributes, None);
    }
    no_error_end(request);
    return context;
}

static GLXContext hook_glXCreateContext(Display *display, XVisualInfo *visual, GLXContext shared,
                                        Bool is_direct) {
    struct no_error_request request = begin_context(NULL);
    return note_context(GLX(glXCreateContext)(display, visual, shared, is_direct), display, shared,
                        NULL, &request);
}

static GLXContext hook_glXCreateNewContext(Display *display, GLXFBConfig config, int type,
                                           GLXContext shared, Bool is_direct) {
    struct no_error_request request = begin_context(NULL);
    return note_context(GLX(glXCreateNewContext)(display, config, type, shared, is_direct), display,
                        shared, config, &request);
}

static GLXContext hook_glXCreateContextAttribsARB(Display *display, GLXFBConfig config,
                                                  GLXContext shared, Bool is_direct,
                                                  const int *attributes) {
    struct no_error_request request = begin_context(attributes);
    return note_context(
        GLX(glXCreateContextAttribsARB)(display, config, shared, is_direct, request.attributes),
        display, shared, config, &request);
}

static void hook_glXDestroyContext(Display *display, GLXContext context) {
    objects_remove_context((struct context_binding){&glx_windowing, display, .context = context});
    GLX(glXDestroyContext)(display, context);
}

static GLXDrawable note_drawable(GLXDrawable drawable, Display *display, Window window) {
    if (drawable) {
        glx_note_drawable(display, drawable, window);
    }
    return drawable;
}

static GLXWindow hook_glXCreateWindow(Display *display, GLXFBConfig config, Window window,
                                      const int *attributes) {
    return note_drawable(GLX(glXCreateWindow)(display, config, window, attributes), display,
                         window);
}

static GLXPbuffer hook_glXCreatePbuffer(Display *display, GLXFBConfig config,
                                        const int *attributes) {
    return note_drawable(GLX(glXCreatePbuffer)(display, config, attributes), display, None);
}

static void hook_glXDestroyWindow(Display *display, GLXWindow window) {
    objects_remove_surface(display, window);
    GLX(glXDestroyWindow)(display, window);
}

static void hook_glXDestroyPbuffer(Display *display, GLXPbuffer pbuffer) {
    objects_remove_surface(display, pbuffer);
    GLX(glXDestroyPbuffer)(display, pbuffer);
}

static Bool after_bind(struct context_binding binding, Bool is_bound) {
    objects_after_bind(binding, is_bound);
    if (is_bound) {
        glx_note_binding();
        objects_remove_closed_windows(binding.display);
    }
    return is_bound;
}

static Bool hook_glXMakeCurrent(Display *display, GLXDrawable drawable, GLXContext context) {
    struct context_binding binding = {&glx_windowing, display, drawable, drawable, context};
    objects_before_bind(binding);
    return after_bind(binding, GLX(glXMakeCurrent)(display, drawable, context));
}

static Bool hook_glXMakeContextCurrent(Display *display, GLXDrawable draw, GLXDrawable read,
                                       GLXContext context) {
    struct context_binding binding = {&glx_windowing, display, draw, read, context};
    objects_before_bind(binding);
    return after_bind(binding, GLX(glXMakeContextCurrent)(display, draw, read, context));
}

static Bool hook_glXMakeCurrentReadSGI(Display *display, GLXDrawable draw, GLXDrawable read,
                                       GLXContext context) {
    struct context_binding binding = {&glx_windowing, display, draw, read, context};
    objects_before_bind(binding);
    return after_bind(binding, GLX(glXMakeCurrentReadSGI)(display, draw, read, context));
}

struct swap {
    Display *display;
    GLXDrawable drawable;
    int64_t target;
    int64_t divisor;
    int64_t remainder;
    int64_t *swap_count;
};

/* GLX swaps any drawable, current or not. */
static void present(gl_swap *call_driver, const struct swap *swap) {
    struct gl_surface *surface = objects_take_surface(swap->display, swap->drawable);
    bool is_usable =
        objects_can_switch() && (!app_binding.context || app_binding.windowing == &glx_windowing);
    gl_present(is_usable ? surface : NULL, call_driver, swap);
    objects_put_back_surface();
}

static bool swap_now(const struct gl_surface *surface, const void *arguments) {
    (void)surface;
    const struct swap *swap = arguments;
    GLX(glXSwapBuffers)(swap->display, swap->drawable);
    return true;
}

static void hook_glXSwapBuffers(Display *display, GLXDrawable drawable) {
    present(swap_now, &(struct swap){display, drawable});
}

static bool swap_at_counter(const struct gl_surface *surface, const void *arguments) {
    (void)surface;
    const struct swap *swap = arguments;
    *swap->swap_count = GLX(glXSwapBuffersMscOML)(swap->display, swap->drawable, swap->target,
                                                  swap->divisor, swap->remainder);
    return true;
}

static int64_t hook_glXSwapBuffersMscOML(Display *display, GLXDrawable drawable, int64_t target,
                                         int64_t divisor, int64_t remainder) {
    int64_t swap_count = 0;
    present(swap_at_counter,
            &(struct swap){display, drawable, target, divisor, remainder, &swap_count});
    return swap_count;
}

static void hook_glXQueryDrawable(Display *display, GLXDrawable drawable, int attribute,
                                  unsigned *value) {
    GLX(glXQueryDrawable)(display, drawable, attribute, value);
    if (attribute == GLX_BACK_BUFFER_AGE_EXT && objects_current_surface(&glx_windowing, drawable)) {
        *value = damage_buffer_age(gl_surface_current, *value);
    }
}

static gl_function hook_glXGetProcAddress(const GLubyte *name) {
    return (gl_function)hooks_substitute((const char *)name, (void *)GLX(glXGetProcAddress)(name),
                                         CALLER);
}

static gl_function hook_glXGetProcAddressARB(const GLubyte *name) {
    return (gl_function)hooks_substitute((const char *)name,
                                         (void *)GLX(glXGetProcAddressARB)(name), CALLER);
}

#define HOOKS(X)                                                                                   \
    X(glXCreateContext)                                                                            \
    X(glXCreateContextAttribsARB)                                                                  \
    X(glXCreateNewContext)                                                                         \
    X(glXCreatePbuffer)                                                                            \
    X(glXCreateWindow)                                                                             \
    X(glXDestroyContext)                                                                           \
    X(glXDestroyPbuffer)                                                                           \
    X(glXDestroyWindow)                                                                            \
    X(glXGetProcAddress)                                                                           \
    X(glXGetProcAddressARB)                                                                        \
    X(glXMakeContextCurrent)                                                                       \
    X(glXMakeCurrent)                                                                              \
    X(glXMakeCurrentReadSGI)                                                                       \
    X(glXQueryDrawable)                                                                            \
    X(glXSwapBuffers)                                                                              \
    X(glXSwapBuffersMscOML)

HOOKS(HOOK_EXPORT)
const struct hook glx_hooks[] = {HOOKS(HOOK_ROW){NULL}};
