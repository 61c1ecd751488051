#include "inject/input/wayland_proxies.h"

#include "base/array.h"

#include <pthread.h>
#include <string.h>

struct known_proxy {
    struct wl_proxy *proxy;
    struct wl_display *display;
    enum proxy_kind kind;
    wl_dispatcher_func_t dispatcher;
    struct wl_event_queue *app_queue; /* while it is borrowed */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct known_proxy) proxies;

static enum proxy_kind kind_of(struct wl_proxy *proxy) {
    static const struct {
        const char *name;
        enum proxy_kind kind;
    } kinds[] = {
        {"wl_keyboard", PROXY_KEYBOARD},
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

enum proxy_kind wayland_proxies_add(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher) {
    enum proxy_kind kind = kind_of(proxy);
    /* A second listener is refused by libwayland, and must not replace what is known. */
    if (kind == PROXY_OTHER || WAYLAND(wl_proxy_get_listener)(proxy)) {
        return PROXY_OTHER;
    }
    struct wl_display *display = wayland_display_of(proxy);
    remove_where(proxy, NULL);
    pthread_mutex_lock(&lock);
    struct known_proxy *known = ARRAY_PUSH(&proxies);
    if (known) {
        *known = (struct known_proxy){proxy, display, kind, dispatcher};
    }
    pthread_mutex_unlock(&lock);
    return known ? kind : PROXY_OTHER;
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
