#include "inject/input/wayland_proxies.h"

#include "base/array.h"
#include "base/number.h"

#include <pthread.h>
#include <string.h>

struct known_proxy {
    struct wl_proxy *proxy;
    struct wl_display *display;
    enum proxy_kind kind;
    wl_dispatcher_func_t dispatcher;
    struct wl_event_queue *app_queue; /* while it is borrowed */
    int32_t scaling;                  /* a surface's buffer scale, or a viewport's width */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct known_proxy) proxies;

static enum proxy_kind kind_of(struct wl_proxy *proxy) {
    static const struct {
        const char *name;
        enum proxy_kind kind;
    } kinds[] = {
        {"wl_keyboard", PROXY_KEYBOARD},
        {"wl_pointer", PROXY_POINTER},
        {"zwp_relative_pointer_v1", PROXY_RELATIVE_POINTER},
        {"wl_surface", PROXY_SURFACE},
        {"wp_viewport", PROXY_VIEWPORT},
        {"xdg_wm_base", PROXY_WM_BASE},
        {"wl_shell_surface", PROXY_WM_BASE},
        {"xdg_toplevel", PROXY_TOPLEVEL},
    };
    const char *name = WAYLAND(wl_proxy_get_class)(proxy);
    for (size_t i = 0; name && i < COUNT_OF(kinds); i++) {
        if (strcmp(name, kinds[i].name) == 0) {
            return kinds[i].kind;
        }
    }
    return PROXY_OTHER;
}

static void remove_where(const struct wl_proxy *proxy, const struct wl_display *display) {
    pthread_mutex_lock(&lock);
    for (size_t i = proxies.count; i-- > 0;) {
        if (proxies.items[i].proxy == proxy || proxies.items[i].display == display) {
            proxies.items[i] = proxies.items[--proxies.count];
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool replace(struct known_proxy contents) {
    contents.display = wayland_display_of(contents.proxy);
    remove_where(contents.proxy, NULL);
    pthread_mutex_lock(&lock);
    struct known_proxy *known = ARRAY_PUSH(&proxies);
    if (known) {
        *known = contents;
    }
    pthread_mutex_unlock(&lock);
    return known != NULL;
}

enum proxy_kind wayland_proxies_add(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher) {
    enum proxy_kind kind = kind_of(proxy);
    /* A second listener is refused by libwayland, and must not replace what is known. */
    if (kind == PROXY_OTHER || kind == PROXY_SURFACE || WAYLAND(wl_proxy_get_listener)(proxy)) {
        return PROXY_OTHER;
    }
    return replace((struct known_proxy){proxy, NULL, kind, dispatcher}) ? kind : PROXY_OTHER;
}

bool wayland_proxies_is_scaling(struct wl_proxy *proxy, uint32_t opcode) {
    const uint32_t viewport_set_destination = 2;
    return (opcode == WL_SURFACE_SET_BUFFER_SCALE && kind_of(proxy) == PROXY_SURFACE) ||
           (opcode == viewport_set_destination && kind_of(proxy) == PROXY_VIEWPORT);
}

void wayland_proxies_note_scaling(struct wl_proxy *proxy, int32_t argument) {
    replace((struct known_proxy){proxy, NULL, kind_of(proxy), .scaling = argument});
}

/* Which surface a viewport belongs to is not seen. The widest that could fit is the window's. */
double wayland_proxies_scale(uintptr_t surface, int width) {
    const int most_scale = 4;
    int32_t buffer_scale = 1;
    int32_t units = 0;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        if (known->kind == PROXY_SURFACE && (uintptr_t)known->proxy == surface) {
            buffer_scale = known->scaling;
        } else if (known->kind == PROXY_VIEWPORT && known->scaling >= width / most_scale) {
            units = MAX_OF(units, known->scaling);
        }
    }
    pthread_mutex_unlock(&lock);
    return units > 0 ? (double)width / units : buffer_scale;
}

void wayland_proxies_remove(struct wl_proxy *proxy) {
    remove_where(proxy, NULL);
}

void wayland_proxies_remove_display(struct wl_display *display) {
    remove_where(NULL, display);
}

bool wayland_proxies_find(struct wl_proxy *proxy, struct wl_display **display,
                          wl_dispatcher_func_t *dispatcher) {
    bool found = false;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        if (known->proxy == proxy) {
            *display = known->display;
            *dispatcher = known->dispatcher;
            found = true;
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}

bool wayland_proxies_is_toplevel(struct wl_display *display, uint32_t id) {
    bool found = false;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        found |= known->display == display && known->kind == PROXY_TOPLEVEL &&
                 WAYLAND(wl_proxy_get_id)(known->proxy) == id;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

void wayland_proxies_borrow_pings(struct wl_display *display, struct wl_event_queue *queue) {
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        if (known->display != display || known->kind != PROXY_WM_BASE) {
            continue;
        }
        if (queue) {
            known->app_queue = wayland_queue_of(known->proxy);
            WAYLAND(wl_proxy_set_queue)(known->proxy, queue);
        } else if (known->app_queue) {
            WAYLAND(wl_proxy_set_queue)(known->proxy, known->app_queue);
            known->app_queue = NULL;
        }
    }
    pthread_mutex_unlock(&lock);
}
