/* Following the lives of the app's Wayland proxies. */
#include "inject/input/wayland.h"
#include "inject/input/wayland_filter.h"
#include "inject/input/wayland_wire.h"
#include "inject/preload/tables.h"
#include "inject/preload/trampoline.h"
#include "inject/session/session.h"

#include <errno.h>

/* An app's first listener is its registry's. */
static wl_dispatcher_func_t note_proxy(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher) {
    if (wayland_proxies_kind(proxy) == PROXY_REGISTRY) {
        wayland_wire_add(wayland_display_of(proxy));
    }
    return wayland_filter_for(wayland_proxies_add(proxy, dispatcher));
}

static int hook_add_listener(struct wl_proxy *proxy, void (**listener)(void), void *data) {
    wl_dispatcher_func_t filter = listener ? note_proxy(proxy, NULL) : NULL;
    return filter ? WAYLAND(wl_proxy_add_dispatcher)(proxy, filter, listener, data)
                  : WAYLAND(wl_proxy_add_listener)(proxy, listener, data);
}
EXPORT_AS(wl_proxy_add_listener, hook_add_listener);

static int hook_add_dispatcher(struct wl_proxy *proxy, wl_dispatcher_func_t dispatcher,
                               const void *implementation, void *data) {
    wl_dispatcher_func_t filter = dispatcher ? note_proxy(proxy, dispatcher) : NULL;
    return WAYLAND(wl_proxy_add_dispatcher)(proxy, filter ? filter : dispatcher, implementation,
                                            data);
}
EXPORT_AS(wl_proxy_add_dispatcher, hook_add_dispatcher);

static void hook_destroy(struct wl_proxy *proxy) {
    wayland_before_destroy(proxy);
    WAYLAND(wl_proxy_destroy)(proxy);
}
EXPORT_AS(wl_proxy_destroy, hook_destroy);

static void hook_disconnect(struct wl_display *display) {
    wayland_before_disconnect(display);
    /* A thread of vhud's may be showing the HUD of an idle app. */
    session_wait_for_others();
    WAYLAND(wl_display_disconnect)(display);
}
EXPORT_AS(wl_display_disconnect, hook_disconnect);

static ssize_t note_received(ssize_t size, int fd, struct msghdr *message, int flags) {
    if (size > 0 && !(flags & MSG_PEEK)) {
        int app_errno = errno;
        wayland_wire_note(fd, message, (size_t)size);
        errno = app_errno;
    }
    return size;
}

static ssize_t hook_recvmsg(int fd, struct msghdr *message, int flags) {
    return note_received(NEXT(recvmsg)(fd, message, flags), fd, message, flags);
}
EXPORT_AS(recvmsg, hook_recvmsg);

#ifdef __i386__
/* Its name in a libwayland that was built with a 64-bit time_t. */
ssize_t __recvmsg64(int fd, struct msghdr *message, int flags);

static ssize_t hook_recvmsg64(int fd, struct msghdr *message, int flags) {
    return note_received(NEXT(__recvmsg64)(fd, message, flags), fd, message, flags);
}
EXPORT_AS(__recvmsg64, hook_recvmsg64);
#endif

enum {
    PROXY,
    OPCODE,
    FIRST_VALUE,
    FLAGS = 4,
    FIRST_VALUE_AFTER_FLAGS,
};

static bool is_placing(void *const *arguments) {
    return wayland_proxies_is_placing(arguments[PROXY], (uint32_t)(uintptr_t)arguments[OPCODE]);
}

static void note_placing(void *const *arguments, int32_t value) {
    wayland_proxies_note_placing(arguments[PROXY], (uint32_t)(uintptr_t)arguments[OPCODE], value);
}

/* A request can destroy its proxy as it is sent. */
static void note_flags(void *const *arguments) {
    if ((uintptr_t)arguments[FLAGS] & WL_MARSHAL_FLAG_DESTROY) {
        wayland_before_destroy(arguments[PROXY]);
    }
}

TRAMPOLINE(wl_proxy_marshal, resolve_marshal);
TRAMPOLINE(wl_proxy_marshal_flags, resolve_marshal_flags);
TRAMPOLINE(wl_proxy_marshal_array_flags, resolve_marshal_array);

void *resolve_marshal(void *const *arguments, const void *caller) {
    (void)caller;
    if (is_placing(arguments)) {
        note_placing(arguments, (int32_t)(intptr_t)arguments[FIRST_VALUE]);
    }
    return (void *)WAYLAND(wl_proxy_marshal);
}

void *resolve_marshal_flags(void *const *arguments, const void *caller) {
    (void)caller;
    if (is_placing(arguments)) {
        note_placing(arguments, (int32_t)(intptr_t)arguments[FIRST_VALUE_AFTER_FLAGS]);
    }
    note_flags(arguments);
    return (void *)WAYLAND(wl_proxy_marshal_flags);
}

void *resolve_marshal_array(void *const *arguments, const void *caller) {
    (void)caller;
    if (is_placing(arguments)) {
        const union wl_argument *values = arguments[FIRST_VALUE_AFTER_FLAGS];
        note_placing(arguments, values[0].i);
    }
    note_flags(arguments);
    return (void *)WAYLAND(wl_proxy_marshal_array_flags);
}

static const struct hook hooks[] = {
    {"wl_proxy_add_listener", hook_add_listener},
    {"wl_proxy_add_dispatcher", hook_add_dispatcher},
    {"wl_proxy_destroy", hook_destroy},
    {"wl_display_disconnect", hook_disconnect},
    {"wl_proxy_marshal", trampoline_wl_proxy_marshal},
    {"wl_proxy_marshal_flags", trampoline_wl_proxy_marshal_flags},
    {"wl_proxy_marshal_array_flags", trampoline_wl_proxy_marshal_array_flags},
    {NULL},
};

static void *find_hook(const char *name) {
    return hooks_find(hooks, "wl_", name);
}

static bool forwards_to(const char *name, const void *address) {
    return wayland_look_up(name) == address;
}

const struct api_hooks wayland_api_hooks = {
    .find_hook = find_hook,
    .find_next = symbol_next_function,
    .forwards_to = forwards_to,
};
