#include "inject/egl/objects.h"

#include "gl/context.h"

#include <stdlib.h>

struct object {
    EGLDisplay display;
    const void *handle;
    struct gl_context *context;  /* or */
    struct egl_surface *surface; /* or, for a display, neither */
    struct native_window native;
    int users; /* threads that have it current, and the app until it destroys it */
    atomic_bool is_destroyed;
    struct object *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct object *objects;

enum slot {
    SLOT_CONTEXT,
    SLOT_DRAW,
    SLOT_READ,
    SLOT_COUNT,
};

static THREAD_LOCAL struct object *bound[SLOT_COUNT];

static struct object *find(EGLDisplay display, const void *handle) {
    struct object *object = objects;
    while (object && (object->display != display || object->handle != handle)) {
        object = object->next;
    }
    return object;
}

static void free_contents(const struct object *object) {
    if (object->context) {
        gl_context_destroy(object->context);
    }
    if (object->surface) {
        egl_surface_destroy(object->surface);
    }
}

static struct object *add(struct object contents) {
    struct object *object = malloc(sizeof *object);
    if (!object) {
        free_contents(&contents);
        return NULL;
    }
    *object = contents;
    object->users = 1;
    object->next = objects;
    objects = object;
    return object;
}

static void release(struct object *object) {
    if (object && --object->users == 0) {
        free_contents(object);
        free(object);
    }
}

void egl_objects_add_display(EGLDisplay display, enum native_kind kind, void *native) {
    pthread_mutex_lock(&lock);
    struct object *object = find(display, NULL);
    object = object ? object : add((struct object){display});
    if (object) {
        object->native = (struct native_window){kind, native};
    }
    pthread_mutex_unlock(&lock);
}

void egl_objects_add_context(EGLDisplay display, EGLContext handle, EGLContext shared,
                             bool reports_no_errors) {
    pthread_mutex_lock(&lock);
    const struct object *sharer = shared ? find(display, shared) : NULL;
    struct gl_context *context = gl_context_create(sharer ? sharer->context : NULL);
    if (context) {
        context->reports_no_errors = reports_no_errors;
        add((struct object){display, handle, .context = context});
    }
    pthread_mutex_unlock(&lock);
}

static struct object *add_surface(EGLDisplay display, EGLSurface handle,
                                  const struct native_window *window) {
    struct egl_surface *surface = egl_surface_create(display, handle, window);
    return surface ? add((struct object){display, handle, .surface = surface}) : NULL;
}

void egl_objects_add_window(EGLDisplay display, EGLSurface handle, const void *native,
                            bool is_pointer) {
    pthread_mutex_lock(&lock);
    const struct object *owner = find(display, NULL);
    struct native_window window = owner ? owner->native : (struct native_window){0};
    if (window.kind == NATIVE_XLIB) {
        window.x11_window = is_pointer ? *(const unsigned long *)native : (uintptr_t)native;
    } else if (window.kind == NATIVE_XCB) {
        window.x11_window = is_pointer ? *(const uint32_t *)native : (uintptr_t)native;
    }
    add_surface(display, handle, &window);
    pthread_mutex_unlock(&lock);
}

void egl_objects_remove(EGLDisplay display, const void *handle) {
    pthread_mutex_lock(&lock);
    for (struct object **link = &objects; *link;) {
        struct object *object = *link;
        if (object->display != display || !object->handle || (handle && object->handle != handle)) {
            link = &object->next;
            continue;
        }
        *link = object->next;
        object->is_destroyed = true;
        if (object->surface) {
            egl_surface_drop_context(object->surface);
        }
        release(object);
    }
    pthread_mutex_unlock(&lock);
}

static struct object *use(EGLDisplay display, const void *handle, enum slot slot) {
    struct object *object = handle ? find(display, handle) : NULL;
    if (handle && !object && slot != SLOT_CONTEXT) {
        object = add_surface(display, (EGLSurface)handle, NULL);
    }
    if (object) {
        object->users++;
    }
    return object;
}

void egl_objects_bind(struct egl_binding binding) {
    const void *handles[SLOT_COUNT] = {binding.context, binding.draw, binding.read};
    pthread_mutex_lock(&lock);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        struct object *previous = bound[slot];
        bound[slot] = use(binding.display, handles[slot], slot);
        release(previous);
    }
    pthread_mutex_unlock(&lock);
    egl_binding = binding;
    surface_current = bound[SLOT_DRAW] ? &bound[SLOT_DRAW]->surface->surface : NULL;
    gl_context_set_current(bound[SLOT_CONTEXT] ? bound[SLOT_CONTEXT]->context : NULL);
}

struct egl_surface *egl_objects_current_surface(EGLSurface handle) {
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (bound[slot] && bound[slot]->is_destroyed) {
            return NULL;
        }
    }
    return bound[SLOT_DRAW] && egl_binding.draw == handle ? bound[SLOT_DRAW]->surface : NULL;
}
