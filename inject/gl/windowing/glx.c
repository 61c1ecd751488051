#include "inject/gl/windowing/glx.h"

#include "gl/context.h"
#include "inject/input/display_lock.h"
#include "inject/input/xlib.h"

#include <stdlib.h>
#include <string.h>

struct glx_surface {
    struct gl_surface gl;
    Display *display;
    GLXDrawable drawable;
    int screen;
    int config_id; /* of the first context that the app bound to it; 0 until then */
    GLXContext hud_context;
    bool hud_context_is_proven;
    int app_swap_interval; /* while vhud has vsync off */
};

static void end_exclusion(Display *display) {
    if (display_lock_is_used()) {
        xlib_return_to_xcb(display);
    }
    display_lock_admit(display);
}

static void begin_requests(struct xlib_trap *trap, Display *display) {
    display_lock_exclude(display);
    xlib_trap_begin(trap, display);
}

static bool end_requests(struct xlib_trap *trap) {
    bool have_passed = xlib_trap_end(trap);
    end_exclusion(trap->display);
    return have_passed;
}

static void read_size(struct gl_surface *gl) {
    const struct glx_surface *surface = (struct glx_surface *)gl;
    unsigned width = 0;
    unsigned height = 0;
    struct xlib_trap trap;
    begin_requests(&trap, surface->display);
    if (gl->base.native.is_window) {
        XLIB(XGetGeometry)
        (surface->display, gl->base.native.id, &(Window){0}, &(int){0}, &(int){0}, &width, &height,
         &(unsigned){0}, &(unsigned){0});
    } else if (!gl->base.width) {
        GLX(glXQueryDrawable)(surface->display, surface->drawable, GLX_WIDTH, &width);
        GLX(glXQueryDrawable)(surface->display, surface->drawable, GLX_HEIGHT, &height);
    }
    if (end_requests(&trap) && width) {
        gl->base.width = (int)width;
        gl->base.height = (int)height;
    }
}

/* The app's frames may go on beside a thread that keeps the display, so the old size must do. */
static void refresh(struct gl_surface *gl) {
    Display *display = ((struct glx_surface *)gl)->display;
    if (display_lock_exclude(display) || !gl->base.width) {
        read_size(gl);
    }
    display_lock_admit(display);
}

static GLXFBConfig choose_config(Display *display, int screen, int id) {
    const int wanted[] = {GLX_FBCONFIG_ID, id, None};
    int count = 0;
    GLXFBConfig *found = GLX(glXChooseFBConfig)(display, screen, wanted, &count);
    GLXFBConfig config = found && count > 0 ? found[0] : NULL;
    if (found) {
        XLIB(XFree)(found);
    }
    return config;
}

static GLXFBConfig find_config(const struct glx_surface *surface) {
    return choose_config(surface->display, surface->screen, surface->config_id);
}

static bool bind_context(Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context) {
    return draw == read ? GLX(glXMakeCurrent)(display, draw, context)
                        : GLX(glXMakeContextCurrent)(display, draw, read, context);
}

/* Xlib waits for a holder with no lock of the driver's held, so the holder can finish. */
static void wait_for_holder(Display *display) {
    XLIB(XNoOp)(display);
}

static void leave_hud_context(struct gl_surface *gl) {
    const struct context_binding *app = &app_binding;
    Display *display = ((struct glx_surface *)gl)->display;
    /* A slow drawing has let a holder in. */
    if (!display_lock_exclude(display)) {
        wait_for_holder(display);
    }
    if (app->context) {
        bind_context(app->display, app->draw, app->read, app->context);
    } else {
        bind_context(display, None, None, NULL);
    }
    display_lock_admit(display);
    end_exclusion(display);
}

/* GLX reports a refusal as an X error, which would end the app. */
static bool try_hud_context(struct glx_surface *surface) {
    struct xlib_trap trap;
    begin_requests(&trap, surface->display);
    GLXFBConfig config = find_config(surface);
    if (config) {
        surface->hud_context =
            GLX(glXCreateNewContext)(surface->display, config, GLX_RGBA_TYPE, NULL, True);
    }
    bool is_bound = surface->hud_context && bind_context(surface->display, surface->drawable,
                                                         surface->drawable, surface->hud_context);
    surface->hud_context_is_proven = end_requests(&trap) && is_bound;
    return surface->hud_context_is_proven;
}

static enum hud_entry enter_hud_context(struct gl_surface *gl, bool may_skip, struct error *error) {
    struct glx_surface *surface = (struct glx_surface *)gl;
    if (!display_lock_exclude(surface->display)) {
        if (may_skip) {
            display_lock_admit(surface->display);
            return HUD_SKIPPED;
        }
        wait_for_holder(surface->display);
    }
    /* The app may have asked for no flush when its context is released. */
    if (app_binding.context) {
        gl_Flush();
    }
    if (surface->hud_context_is_proven ? bind_context(surface->display, surface->drawable,
                                                      surface->drawable, surface->hud_context)
                                       : try_hud_context(surface)) {
        return HUD_ENTERED;
    }
    leave_hud_context(gl);
    error_format(error, "the driver would not bind a second context");
    return HUD_REFUSED;
}

static void drop_hud_context(struct gl_surface *gl) {
    struct glx_surface *surface = (struct glx_surface *)gl;
    if (surface->hud_context) {
        struct xlib_trap trap;
        begin_requests(&trap, surface->display);
        GLX(glXDestroyContext)(surface->display, surface->hud_context);
        end_requests(&trap);
    }
    surface->hud_context = NULL;
    surface->hud_context_is_proven = false;
}

static bool swap(struct gl_surface *gl) {
    const struct glx_surface *surface = (struct glx_surface *)gl;
    struct xlib_trap trap;
    begin_requests(&trap, surface->display);
    gl_Flush();
    GLX(glXSwapBuffers)(surface->display, surface->drawable);
    return end_requests(&trap);
}

/* The X server completes a hidden window's swaps too. */
static void set_frozen(struct gl_surface *gl, bool is_frozen) {
    (void)gl;
    (void)is_frozen;
}

static bool has_extension(const struct glx_surface *surface, const char *name) {
    const char *names = GLX(glXQueryExtensionsString)(surface->display, surface->screen);
    return names && strstr(names, name);
}

/*
 * A request from another thread could read the event that a sleeping app waits for. Mesa's direct
 * contexts are known to make none, and GL has allowed a context with no drawable since 3.0.
 */
static bool has_surfaceless_contexts(struct gl_surface *gl) {
    const struct glx_surface *surface = (struct glx_surface *)gl;
    struct xlib_trap trap;
    begin_requests(&trap, surface->display);
    bool has = gl_current && gl_current->features.version >= 30 &&
               has_extension(surface, "GLX_MESA_query_renderer") &&
               GLX(glXIsDirect)(surface->display, app_binding.context);
    return end_requests(&trap) && has;
}

static bool bind_without_surface(struct gl_surface *gl, bool is_bound) {
    const struct glx_surface *surface = (struct glx_surface *)gl;
    return GLX(glXMakeContextCurrent)(surface->display, None, None,
                                      is_bound ? surface->hud_context : NULL);
}

/* Negative where a late swap tears. */
static int read_swap_interval(const struct glx_surface *surface) {
    unsigned interval = 0;
    unsigned tears = 0;
    if (has_extension(surface, "GLX_EXT_swap_control")) {
        GLX(glXQueryDrawable)
        (surface->display, surface->drawable, GLX_SWAP_INTERVAL_EXT, &interval);
    } else if (has_extension(surface, "GLX_MESA_swap_control")) {
        interval = (unsigned)GLX(glXGetSwapIntervalMESA)();
    }
    if (has_extension(surface, "GLX_EXT_swap_control_tear")) {
        GLX(glXQueryDrawable)(surface->display, surface->drawable, GLX_LATE_SWAPS_TEAR_EXT, &tears);
    }
    return tears ? -(int)interval : (int)interval;
}

static void write_swap_interval(const struct glx_surface *surface, int interval) {
    if (has_extension(surface, "GLX_EXT_swap_control")) {
        GLX(glXSwapIntervalEXT)(surface->display, surface->drawable, interval);
    } else {
        GLX(glXSwapIntervalMESA)((unsigned)interval);
    }
}

static int swap_interval(struct gl_surface *gl) {
    struct glx_surface *surface = (struct glx_surface *)gl;
    struct xlib_trap trap;
    begin_requests(&trap, surface->display);
    int interval = gl->vsync_is_off ? surface->app_swap_interval : read_swap_interval(surface);
    end_requests(&trap);
    return abs(interval);
}

/* Any interval but 0 is the app's, which may have set it since the last time. */
static void set_vsync_off(struct gl_surface *gl, bool is_off) {
    struct glx_surface *surface = (struct glx_surface *)gl;
    struct xlib_trap trap;
    begin_requests(&trap, surface->display);
    int interval = read_swap_interval(surface);
    if (interval != 0 || !gl->vsync_is_off) {
        surface->app_swap_interval = interval;
    }
    int wanted = is_off ? 0 : surface->app_swap_interval;
    if (wanted != interval) {
        write_swap_interval(surface, wanted);
    }
    end_requests(&trap);
}

static int forget_display(Display *display, XExtCodes *codes) {
    (void)codes;
    objects_remove_display(display);
    return 0;
}

static struct gl_surface *create_drawable(Display *display, GLXDrawable drawable, Window window) {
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
    struct glx_surface *surface = calloc(1, sizeof *surface);
    if (!surface) {
        return NULL;
    }
    xlib_on_close(display, forget_display);
    gl_surface_init(&surface->gl, &ops);
    surface->gl.keeps_contents = window == None;
    surface->gl.has_unseen_front = window == None;
    if (window) {
        surface->gl.base.native = (struct native_window){NATIVE_XLIB, display, true, window};
    }
    surface->display = display;
    surface->drawable = drawable;
    return &surface->gl;
}

/* A drawable that GLX did not make is a plain X window. */
static struct gl_surface *create_surface(void *display, uintptr_t handle) {
    return create_drawable(display, handle, handle);
}

static bool make_current(const struct context_binding *app) {
    struct xlib_trap trap;
    begin_requests(&trap, app->display);
    bool is_bound = bind_context(app->display, app->draw, app->read, app->context);
    return end_requests(&trap) && is_bound;
}

static GLXFBConfig find_current_config(void) {
    int screen = 0;
    int id = 0;
    GLX(glXQueryContext)(app_binding.display, app_binding.context, GLX_SCREEN, &screen);
    GLX(glXQueryContext)(app_binding.display, app_binding.context, GLX_FBCONFIG_ID, &id);
    return choose_config(app_binding.display, screen, id);
}

static GLXContext create_sharing_context(const struct context_recipe *recipe) {
    Display *display = app_binding.display;
    GLXContext shared = app_binding.context;
    Bool is_direct = GLX(glXIsDirect)(display, shared);
    if (recipe->has_attributes) {
        return GLX(glXCreateContextAttribsARB)(display, recipe->config, shared, is_direct,
                                               recipe->attributes);
    }
    GLXFBConfig config = find_current_config();
    return config ? GLX(glXCreateNewContext)(display, config, GLX_RGBA_TYPE, shared, is_direct)
                  : NULL;
}

static void *create_stand_in(const struct context_recipe *recipe) {
    struct xlib_trap trap;
    begin_requests(&trap, app_binding.display);
    GLXContext context = create_sharing_context(recipe);
    end_requests(&trap);
    return context;
}

/* NVIDIA's driver can crash when a thread goes to and fro between a window and no drawable. */
static uintptr_t create_pbuffer(void) {
    const struct glx_surface *like = (struct glx_surface *)gl_surface_current;
    Display *display = app_binding.display;
    const int size[] = {GLX_PBUFFER_WIDTH, like ? like->gl.base.width : 1, GLX_PBUFFER_HEIGHT,
                        like ? like->gl.base.height : 1, None};
    struct xlib_trap trap;
    begin_requests(&trap, display);
    GLXFBConfig config = like ? find_config(like) : find_current_config();
    GLXPbuffer pbuffer = config ? GLX(glXCreatePbuffer)(display, config, size) : None;
    if (!end_requests(&trap) || !pbuffer) {
        return None;
    }
    glx_note_drawable(display, pbuffer, None);
    return pbuffer;
}

static void destroy_stand_in(const struct context_binding *made) {
    struct xlib_trap trap;
    begin_requests(&trap, made->display);
    if (made->draw) {
        GLX(glXDestroyPbuffer)(made->display, made->draw);
    }
    if (made->context) {
        GLX(glXDestroyContext)(made->display, made->context);
    }
    end_requests(&trap);
}

const struct windowing glx_windowing = {make_current,     create_surface,
                                        create_stand_in,  create_pbuffer,
                                        destroy_stand_in, .shares_contexts_among_displays = true};

void glx_note_drawable(Display *display, GLXDrawable drawable, Window window) {
    objects_add_surface(display, drawable, create_drawable(display, drawable, window));
}

void glx_note_binding(void) {
    struct glx_surface *surface = (struct glx_surface *)gl_surface_current;
    if (app_binding.windowing != &glx_windowing || !surface || surface->config_id) {
        return;
    }
    Display *display = surface->display;
    struct xlib_trap trap;
    begin_requests(&trap, display);
    GLX(glXQueryContext)(display, app_binding.context, GLX_SCREEN, &surface->screen);
    GLX(glXQueryContext)(display, app_binding.context, GLX_FBCONFIG_ID, &surface->config_id);
    /* A context may have no config of its own. */
    if (surface->config_id <= 0) {
        GLX(glXQueryDrawable)
        (display, surface->drawable, GLX_FBCONFIG_ID, (unsigned *)&surface->config_id);
    }
    GLXFBConfig config = find_config(surface);
    int has_back_buffer = True;
    int swap_method = GLX_SWAP_UNDEFINED_OML;
    if (config) {
        GLX(glXGetFBConfigAttrib)(display, config, GLX_DOUBLEBUFFER, &has_back_buffer);
        GLX(glXGetFBConfigAttrib)(display, config, GLX_SWAP_METHOD_OML, &swap_method);
    }
    surface->gl.keeps_contents |= swap_method == GLX_SWAP_COPY_OML;
    surface->gl.is_single_buffered = surface->gl.base.native.is_window && !has_back_buffer;
    end_requests(&trap);
}
