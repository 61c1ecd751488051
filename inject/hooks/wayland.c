/* Standing between libwayland and the app's keyboard listeners, and following its proxies' lives.
 */
#include "inject/input/wayland.h"
#include "inject/hooks/tables.h"
#include "inject/hooks/trampoline.h"
#include "inject/input/wayland_proxies.h"

#include <string.h>

enum {
    MOST_ARGUMENTS = 6
};

/* By signature, so that events newer than vhud's headers reach the app too. */
static void call_listener(void (*const *listener)(void), struct wl_proxy *proxy, uint32_t opcode,
                          const struct wl_message *message, const union wl_argument *values) {
    uintptr_t words[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    for (const char *type = message->signature; *type && count < MOST_ARGUMENTS; type++) {
        if (strchr("sona", *type)) {
            words[count] = (uintptr_t)values[count].o;
        } else {
            words[count] = (uintptr_t)(intptr_t)values[count].i;
        }
        count += strchr("sonaiufh", *type) != NULL;
    }
    typedef void handler(void *, struct wl_proxy *, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                         uintptr_t, uintptr_t);
    if (listener[opcode]) {
        ((handler *)listener[opcode])(WAYLAND(wl_proxy_get_user_data)(proxy), proxy, words[0],
                                      words[1], words[2], words[3], words[4], words[5]);
    }
}

/* The app's listener stays the proxy's implementation, so wl_proxy_get_listener is unchanged. */
static int filter_keyboard(const void *implementation, void *target, uint32_t opcode,
                           const struct wl_message *message, union wl_argument *values) {
    struct wl_display *display;
    wl_dispatcher_func_t app_dispatcher;
    if (!wayland_proxies_find(target, &display, &app_dispatcher)) {
        return 0;
    }
    if (strcmp(message->name, "key") == 0 &&
        wayland_hides_key(display, values[0].u, values[2].u,
                          values[3].u != WL_KEYBOARD_KEY_STATE_RELEASED)) {
        return 0;
    }
    if (app_dispatcher) {
        return app_dispatcher(implementation, target, opcode, message, values);
    }
    call_listener(implementation, target, opcode, message, values);
    return 0;
}

static int hook_add_listener(struct wl_proxy *proxy, void (**listener)(void), void *data) {
    if (listener && wayland_proxies_add(proxy, NULL) == PROXY_KEYBOARD) {
        return WAYLAND(wl_proxy_add_dispatcher)(proxy, filter_keyboard, listener, data);
    }
    return WAYLAND(wl_proxy_add_listener)(proxy, listener, data);
}
EXPORT_AS(wl_proxy_add_listener, hook_add_listener);

static int hook_add_dispatcher(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher,
                               const void *implementation, void *data) {
    bool is_keyboard = dispatcher && wayland_proxies_add(proxy, dispatcher) == PROXY_KEYBOARD;
    return WAYLAND(wl_proxy_add_dispatcher)(proxy, is_keyboard ? filter_keyboard : dispatcher,
                                            implementation, data);
}
EXPORT_AS(wl_proxy_add_dispatcher, hook_add_dispatcher);

static void hook_destroy(struct wl_proxy *proxy) {
    wayland_proxies_remove(proxy);
    WAYLAND(wl_proxy_destroy)(proxy);
}
EXPORT_AS(wl_proxy_destroy, hook_destroy);

static void hook_disconnect(struct wl_display *display) {
    wayland_before_disconnect(display);
    WAYLAND(wl_display_disconnect)(display);
}
EXPORT_AS(wl_display_disconnect, hook_disconnect);

/* A request can destroy its proxy as it is sent. */
static void note_request(void *const *arguments) {
    if ((uintptr_t)arguments[4] & WL_MARSHAL_FLAG_DESTROY) {
        wayland_proxies_remove(arguments[0]);
    }
}

TRAMPOLINE(wl_proxy_marshal_flags, route_marshal);
TRAMPOLINE(wl_proxy_marshal_array_flags, route_marshal_array);

void *route_marshal(void *const *arguments, const void *caller) {
    (void)caller;
    note_request(arguments);
    return (void *)WAYLAND(wl_proxy_marshal_flags);
}

void *route_marshal_array(void *const *arguments, const void *caller) {
    (void)caller;
    note_request(arguments);
    return (void *)WAYLAND(wl_proxy_marshal_array_flags);
}

const struct hook wayland_hooks[] = {
    {"wl_proxy_add_listener", hook_add_listener},
    {"wl_proxy_add_dispatcher", hook_add_dispatcher},
    {"wl_proxy_destroy", hook_destroy},
    {"wl_display_disconnect", hook_disconnect},
    {"wl_proxy_marshal_flags", trampoline_wl_proxy_marshal_flags},
    {"wl_proxy_marshal_array_flags", trampoline_wl_proxy_marshal_array_flags},
    {NULL},
};
