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
    int32_t scaling; /* a surface's buffer scale, or a viewport's width */
    int32_t transform;
    uint32_t id;
    unsigned closes_received;
    unsigned closes_dispatched;
    unsigned closes_ignored; /* dispatched before the freeze */
};

enum {
    PING_EVENT = 0,
    CLOSE_EVENT = 1,
};

/* libwayland holds its own lock when it reads, so none of its functions is called under this. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct known_proxy) proxies;
static ARRAY(struct wayland_ping) pings; /* received, and neither dispatched nor answered */

enum proxy_kind wayland_proxies_kind(struct wl_proxy *proxy) {
    static const struct {
        const char *name;
        enum proxy_kind kind;
    } kinds[] = {
        {"wl_keyboard", PROXY_KEYBOARD},
        {"wl_pointer", PROXY_POINTER},
        {"zwp_relative_pointer_v1", PROXY_RELATIVE_POINTER},
        {"wl_touch", PROXY_TOUCH},
        {"wl_surface", PROXY_SURFACE},
        {"wp_viewport", PROXY_VIEWPORT},
        {"xdg_wm_base", PROXY_WM_BASE},
        {"zxdg_shell_v6", PROXY_WM_BASE},
        {"wl_shell_surface", PROXY_SHELL_SURFACE},
        {"zxdg_toplevel_v6", PROXY_TOPLEVEL},
        {"wp_presentation_feedback", PROXY_PRESENTATION_FEEDBACK},
        {"wl_registry", PROXY_REGISTRY},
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

static void remove_ping(size_t index) {
    memmove(&pings.items[index], &pings.items[index + 1],
            (--pings.count - index) * sizeof *pings.items);
}

static void remove_where(const struct wl_proxy *proxy, const struct wl_display *display) {
    pthread_mutex_lock(&lock);
    for (size_t i = proxies.count; i-- > 0;) {
        if (proxies.items[i].proxy == proxy || proxies.items[i].display == display) {
            proxies.items[i] = proxies.items[--proxies.count];
        }
    }
    for (size_t i = pings.count; i-- > 0;) {
        if (pings.items[i].proxy == proxy || pings.items[i].display == display) {
            remove_ping(i);
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool replace(struct known_proxy contents) {
    contents.display = wayland_display_of(contents.proxy);
    contents.id = WAYLAND(wl_proxy_get_id)(contents.proxy);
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
    enum proxy_kind kind = wayland_proxies_kind(proxy);
    /* A second listener is refused by libwayland, and must not replace what is known. */
    if (kind == PROXY_OTHER || kind == PROXY_SURFACE || kind == PROXY_REGISTRY ||
        WAYLAND(wl_proxy_get_listener)(proxy)) {
        return PROXY_OTHER;
    }
    return replace((struct known_proxy){proxy, NULL, kind, dispatcher}) ? kind : PROXY_OTHER;
}

bool wayland_proxies_is_placing(struct wl_proxy *proxy, uint32_t opcode) {
    const uint32_t viewport_set_destination = 2;
    return ((opcode == WL_SURFACE_SET_BUFFER_SCALE || opcode == WL_SURFACE_SET_BUFFER_TRANSFORM) &&
            wayland_proxies_kind(proxy) == PROXY_SURFACE) ||
           (opcode == viewport_set_destination && wayland_proxies_kind(proxy) == PROXY_VIEWPORT);
}

/* An unknown one has the protocol's defaults. */
static struct known_proxy copy_of(uintptr_t proxy) {
    struct known_proxy copy = {.scaling = 1};
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        copy = (uintptr_t)known->proxy == proxy ? *known : copy;
    }
    pthread_mutex_unlock(&lock);
    return copy;
}

void wayland_proxies_note_placing(struct wl_proxy *proxy, uint32_t opcode, int32_t argument) {
    struct known_proxy known = copy_of((uintptr_t)proxy);
    known.proxy = proxy;
    known.kind = wayland_proxies_kind(proxy);
    *(opcode == WL_SURFACE_SET_BUFFER_TRANSFORM ? &known.transform : &known.scaling) = argument;
    replace(known);
}

int32_t wayland_proxies_transform(uintptr_t surface) {
    return copy_of(surface).transform;
}

/* Which surface a viewport belongs to is not seen. The widest that could fit is the window's. */
double wayland_proxies_scale(uintptr_t surface, int width) {
    const int max_scale = 4;
    int32_t buffer_scale = 1;
    int32_t units = 0;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        if (known->kind == PROXY_SURFACE && (uintptr_t)known->proxy == surface) {
            buffer_scale = known->scaling;
        } else if (known->kind == PROXY_VIEWPORT && known->scaling >= width / max_scale) {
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

bool wayland_proxies_have(const struct wl_display *display, enum proxy_kind kind) {
    bool found = false;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        found |= known->display == display && known->kind == kind;
    }
    pthread_mutex_unlock(&lock);
    return found;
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

static bool is_ping(enum proxy_kind kind, uint32_t opcode) {
    return (kind == PROXY_WM_BASE || kind == PROXY_SHELL_SURFACE) && opcode == PING_EVENT;
}

static bool is_close(enum proxy_kind kind, uint32_t opcode) {
    return kind == PROXY_TOPLEVEL && opcode == CLOSE_EVENT;
}

void wayland_proxies_note_received(struct wl_display *display, uint32_t id, uint32_t opcode,
                                   uint32_t argument) {
    const uint32_t wm_base_pong = 3;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        if (known->display != display || known->id != id) {
            continue;
        }
        known->closes_received += is_close(known->kind, opcode);
        struct wayland_ping *ping = is_ping(known->kind, opcode) ? ARRAY_PUSH(&pings) : NULL;
        if (ping) {
            uint32_t pong = known->kind == PROXY_WM_BASE ? wm_base_pong : WL_SHELL_SURFACE_PONG;
            *ping = (struct wayland_ping){display, known->proxy, pong, argument};
        }
    }
    pthread_mutex_unlock(&lock);
}

void wayland_proxies_note_dispatched(struct wl_proxy *proxy, uint32_t opcode,
                                     const union wl_argument *values) {
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        if (known->proxy != proxy) {
            continue;
        }
        if (is_close(known->kind, opcode) && known->closes_dispatched < known->closes_received) {
            known->closes_dispatched++;
        }
        for (size_t i = pings.count; is_ping(known->kind, opcode) && i-- > 0;) {
            if (pings.items[i].proxy == proxy && pings.items[i].serial == values[0].u) {
                remove_ping(i);
            }
        }
    }
    pthread_mutex_unlock(&lock);
}

bool wayland_proxies_take_ping(const struct wl_display *display, struct wayland_ping *ping) {
    bool found = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; !found && i < pings.count; i++) {
        found = pings.items[i].display == display;
        if (found) {
            *ping = pings.items[i];
            remove_ping(i);
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}

void wayland_proxies_ignore_dispatched_closes(void) {
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        known->closes_ignored = known->closes_dispatched;
    }
    pthread_mutex_unlock(&lock);
}

bool wayland_proxies_have_close_request(void) {
    bool found = false;
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (known, &proxies) {
        found |= known->closes_received != known->closes_ignored;
    }
    pthread_mutex_unlock(&lock);
    return found;
}
