/*
 * A subsurface over the app's window, which is unmapped while the app draws. The app's own surface
 * is never committed, so its pending state, its buffers and its frame callbacks stay its own.
 */
#include "base/descriptor.h"
#include "base/fork.h"
#include "base/number.h"
#include "base/text.h"
#include "inject/input/painter.h"
#include "inject/input/wayland_proxies.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The protocol viewporter, without which a surface can be scaled only by whole numbers. */
enum {
    VIEWPORTER_DESTROY = 0,
    VIEWPORTER_GET_VIEWPORT = 1,
    VIEWPORT_DESTROY = 0,
    VIEWPORT_SET_DESTINATION = 2,
};
static const struct wl_interface *no_types[4];
static const struct wl_message viewporter_requests[] = {{"destroy", "", no_types},
                                                        {"get_viewport", "no", no_types}};
static const struct wl_message viewport_requests[] = {{"destroy", "", no_types},
                                                      {"set_source", "ffff", no_types},
                                                      {"set_destination", "ii", no_types}};
static const struct wl_interface viewporter_interface = {"wp_viewporter", 1, 2,
                                                         viewporter_requests};
static const struct wl_interface viewport_interface = {"wp_viewport", 1, 3, viewport_requests};

struct layer {
    struct wl_proxy *surface;
    struct wl_proxy *subsurface;
    struct wl_proxy *buffer; /* the latest */
};

struct wayland_painter {
    struct painter painter;
    unsigned fork_generation;
    struct wl_display *display;
    struct wl_proxy *parent;
    struct wl_event_queue *queue;
    struct wl_proxy *registry;
    struct wl_proxy *compositor;
    struct wl_proxy *subcompositor;
    struct wl_proxy *shm;
    struct wl_proxy *viewporter;
    struct layer picture;
    struct wl_proxy *viewport;

    /*
     * Weston does not repaint for a subsurface that has just been mapped. It does for this one, a
     * transparent pixel that is always mapped, under the window so that the window can be scanned
     * out.
     */
    bool is_on_weston;
    struct layer trigger;
};

#define SEND WAYLAND(wl_proxy_marshal)
#define MAKE WAYLAND(wl_proxy_marshal_constructor)

static void forget(struct wl_proxy *proxy) {
    if (proxy) {
        WAYLAND(wl_proxy_destroy)(proxy);
    }
}

static void destroy(struct wl_proxy *proxy, uint32_t request) {
    if (proxy) {
        SEND(proxy, request);
        forget(proxy);
    }
}

/* The list of proxies drops those of a display that the app disconnects. */
static bool is_connected(const struct wayland_painter *wayland) {
    return wayland->fork_generation == fork_generation() &&
           wayland_proxies_find(wayland->picture.surface, &(struct wl_display *){0},
                                &(wl_dispatcher_func_t){0});
}

/* Outside the regions a new file is transparent. Inside, it must hide the HUD of the last frame. */
static void write_regions(uint8_t *pixels, const struct window_picture *picture) {
    const struct image *image = picture->image;
    for (size_t i = 0; i < picture->region_count; i++) {
        struct rect area = rect_intersection(picture->regions[i],
                                             (struct rect){0, 0, image->width, image->height});
        for (int y = area.y; y < area.y + area.height; y++) {
            const uint8_t *from =
                image->pixels + ((size_t)(image->height - 1 - y) * image->width + area.x) * 4;
            uint8_t *to = pixels + ((size_t)y * image->width + area.x) * 4;
            for (int x = 0; x < area.width; x++, from += 4, to += 4) {
                memcpy(to, (uint8_t[]){from[2], from[1], from[0], UINT8_MAX}, 4);
            }
        }
    }
}

/* Each picture gets its own, so that none is written while the compositor reads it. */
static struct wl_proxy *make_buffer(const struct wayland_painter *wayland,
                                    const struct window_picture *picture) {
    int width = picture->image->width;
    int height = picture->image->height;
    int64_t size = (int64_t)width * height * 4;
    struct descriptor file = {0};
    bool has_file = size <= INT32_MAX &&
                    descriptor_adopt(&file, memfd_create("vhud", MFD_CLOEXEC)) &&
                    ftruncate(file.fd, (off_t)size) == 0;
    void *pixels =
        has_file ? mmap(NULL, (size_t)size, PROT_WRITE, MAP_SHARED, file.fd, 0) : MAP_FAILED;
    struct wl_proxy *pool = NULL;
    if (pixels != MAP_FAILED) {
        write_regions(pixels, picture);
        munmap(pixels, (size_t)size);
        pool = !is_connected(wayland)
                   ? NULL
                   : MAKE(wayland->shm, WL_SHM_CREATE_POOL,
                          wayland_look_up("wl_shm_pool_interface"), NULL, file.fd, (int32_t)size);
    }
    descriptor_close(&file);
    struct wl_proxy *buffer =
        !pool ? NULL
              : MAKE(pool, WL_SHM_POOL_CREATE_BUFFER, wayland_look_up("wl_buffer_interface"), NULL,
                     0, width, height, width * 4, WL_SHM_FORMAT_ARGB8888);
    destroy(pool, WL_SHM_POOL_DESTROY);
    return buffer;
}

/* A size that its scale does not divide would be a protocol error, which ends the app. */
static bool cover_parent(const struct wayland_painter *wayland, const struct image *image) {
    int32_t transform = wayland_proxies_transform((uintptr_t)wayland->parent);
    int width = transform & WL_OUTPUT_TRANSFORM_90 ? image->height : image->width;
    int height = transform & WL_OUTPUT_TRANSFORM_90 ? image->width : image->height;
    double scale = wayland_proxies_scale((uintptr_t)wayland->parent, width);
    int whole = (int)scale;
    SEND(wayland->picture.surface, WL_SURFACE_SET_BUFFER_TRANSFORM, transform);
    if (wayland->viewport && scale > 0) {
        SEND(wayland->viewport, VIEWPORT_SET_DESTINATION, MAX_OF((int)(width / scale + 0.5), 1),
             MAX_OF((int)(height / scale + 0.5), 1));
    } else if (whole > 0 && whole == scale && image->width % whole == 0 &&
               image->height % whole == 0) {
        SEND(wayland->picture.surface, WL_SURFACE_SET_BUFFER_SCALE, whole);
    } else {
        return false;
    }
    return true;
}

static void commit(const struct layer *layer, struct wl_proxy *buffer) {
    SEND(layer->surface, WL_SURFACE_ATTACH, buffer, 0, 0);
    SEND(layer->surface, WL_SURFACE_DAMAGE, 0, 0, INT32_MAX, INT32_MAX);
    SEND(layer->surface, WL_SURFACE_COMMIT);
}

/* A compositor that does not read would have libwayland's buffer overflow, which ends the app. */
static bool is_being_read(const struct wayland_painter *wayland) {
    return is_connected(wayland) && WAYLAND(wl_display_flush)(wayland->display) >= 0;
}

static bool show(struct painter *painter, const struct window_picture *picture) {
    struct wayland_painter *wayland = (struct wayland_painter *)painter;
    struct wl_proxy *buffer = is_being_read(wayland) ? make_buffer(wayland, picture) : NULL;
    if (!buffer || !cover_parent(wayland, picture->image)) {
        destroy(buffer, WL_BUFFER_DESTROY);
        return false;
    }
    SEND(wayland->picture.subsurface, WL_SUBSURFACE_SET_DESYNC);
    commit(&wayland->picture, buffer);
    if (wayland->trigger.buffer) {
        commit(&wayland->trigger, wayland->trigger.buffer);
    }
    destroy(wayland->picture.buffer, WL_BUFFER_DESTROY);
    wayland->picture.buffer = buffer;
    WAYLAND(wl_display_flush)(wayland->display);
    WAYLAND(wl_display_dispatch_queue_pending)(wayland->display, wayland->queue);
    return true;
}

/* Synchronized, so that the picture goes at the very moment that the app's frame comes. */
static void withdraw(struct painter *painter) {
    const struct wayland_painter *wayland = (struct wayland_painter *)painter;
    if (is_connected(wayland)) {
        SEND(wayland->picture.subsurface, WL_SUBSURFACE_SET_SYNC);
        commit(&wayland->picture, NULL);
    }
}

static void destroy_layer(const struct layer *layer) {
    destroy(layer->subsurface, WL_SUBSURFACE_DESTROY);
    destroy(layer->surface, WL_SURFACE_DESTROY);
    destroy(layer->buffer, WL_BUFFER_DESTROY);
}

static void destroy_objects(const struct wayland_painter *wayland) {
    destroy(wayland->viewport, VIEWPORT_DESTROY);
    destroy_layer(&wayland->picture);
    destroy_layer(&wayland->trigger);
    destroy(wayland->viewporter, VIEWPORTER_DESTROY);
    destroy(wayland->subcompositor, WL_SUBCOMPOSITOR_DESTROY);
    forget(wayland->shm);
    forget(wayland->compositor);
    forget(wayland->registry);
    if (wayland->queue) {
        WAYLAND(wl_event_queue_destroy)(wayland->queue);
    }
    WAYLAND(wl_display_flush)(wayland->display);
}

static void close_painter(struct painter *painter) {
    struct wayland_painter *wayland = (struct wayland_painter *)painter;
    if (is_connected(wayland)) {
        wayland_proxies_remove(wayland->picture.surface);
        destroy_objects(wayland);
    }
    free(wayland);
}

static int on_registry_event(const void *data, void *target, uint32_t opcode,
                             const struct wl_message *message, union wl_argument *values) {
    (void)opcode;
    struct wayland_painter *wayland = (struct wayland_painter *)data;
    if (strcmp(message->name, "global") != 0) {
        return 0;
    }
    wayland->is_on_weston |= text_starts_with(values[1].s, "weston_");
    const struct {
        const struct wl_interface *interface;
        uint32_t version;
        struct wl_proxy **proxy;
    } wanted[] = {
        {wayland_look_up("wl_compositor_interface"), WL_SURFACE_SET_BUFFER_SCALE_SINCE_VERSION,
         &wayland->compositor},
        {wayland_look_up("wl_subcompositor_interface"), 1, &wayland->subcompositor},
        {wayland_look_up("wl_shm_interface"), 1, &wayland->shm},
        {&viewporter_interface, 1, &wayland->viewporter},
    };
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        const struct wl_interface *interface = wanted[i].interface;
        uint32_t version = wanted[i].version;
        if (interface && !*wanted[i].proxy && strcmp(values[1].s, interface->name) == 0 &&
            values[2].u >= version) {
            *wanted[i].proxy = WAYLAND(wl_proxy_marshal_constructor_versioned)(
                target, WL_REGISTRY_BIND, interface, version, values[0].u, interface->name, version,
                NULL);
        }
    }
    return 0;
}

static bool bind_globals(struct wayland_painter *wayland) {
    wayland->queue = WAYLAND(wl_display_create_queue)(wayland->display);
    wayland->registry = !wayland->queue
                            ? NULL
                            : wayland_ask_display(wayland->display, wayland->queue,
                                                  WL_DISPLAY_GET_REGISTRY, "wl_registry_interface");
    if (!wayland->registry) {
        return false;
    }
    WAYLAND(wl_proxy_add_dispatcher)(wayland->registry, on_registry_event, wayland, NULL);
    WAYLAND(wl_display_roundtrip_queue)(wayland->display, wayland->queue);
    return wayland->compositor && wayland->subcompositor && wayland->shm;
}

/* It takes no input, and lies next to the window, inside any subsurfaces of the app's. */
static bool make_layer(const struct wayland_painter *wayland, struct layer *layer,
                       uint32_t placing) {
    layer->surface = MAKE(wayland->compositor, WL_COMPOSITOR_CREATE_SURFACE,
                          wayland_look_up("wl_surface_interface"), NULL);
    struct wl_proxy *nowhere = MAKE(wayland->compositor, WL_COMPOSITOR_CREATE_REGION,
                                    wayland_look_up("wl_region_interface"), NULL);
    if (layer->surface && nowhere) {
        SEND(layer->surface, WL_SURFACE_SET_INPUT_REGION, nowhere);
        layer->subsurface =
            MAKE(wayland->subcompositor, WL_SUBCOMPOSITOR_GET_SUBSURFACE,
                 wayland_look_up("wl_subsurface_interface"), NULL, layer->surface, wayland->parent);
    }
    destroy(nowhere, WL_REGION_DESTROY);
    if (layer->subsurface) {
        SEND(layer->subsurface, placing, wayland->parent);
    }
    return layer->subsurface != NULL;
}

/* The app's present, which follows, adds them to its window. */
static bool make_layers(struct wayland_painter *wayland) {
    struct layer *trigger = &wayland->trigger;
    if (!make_layer(wayland, &wayland->picture, WL_SUBSURFACE_PLACE_ABOVE)) {
        return false;
    }
    /* This lists it, for is_connected. */
    wayland_proxies_note_placing(wayland->picture.surface, WL_SURFACE_SET_BUFFER_SCALE, 1);
    if (wayland->viewporter) {
        wayland->viewport = MAKE(wayland->viewporter, VIEWPORTER_GET_VIEWPORT, &viewport_interface,
                                 NULL, wayland->picture.surface);
    }
    if (wayland->is_on_weston && make_layer(wayland, trigger, WL_SUBSURFACE_PLACE_BELOW)) {
        trigger->buffer = make_buffer(wayland, &(struct window_picture){&(struct image){1, 1}});
        SEND(trigger->subsurface, WL_SUBSURFACE_SET_DESYNC);
        commit(trigger, trigger->buffer);
    }
    return is_connected(wayland);
}

struct painter *painter_open_wayland(const struct native_window *window) {
    static const struct painter_ops ops = {show, withdraw, close_painter};
    struct wayland_painter *wayland =
        window->display && window->id ? malloc(sizeof *wayland) : NULL;
    if (!wayland) {
        return NULL;
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a Wayland window's id is its proxy. */
    struct wl_proxy *parent = (struct wl_proxy *)window->id;
    *wayland = (struct wayland_painter){{&ops}, fork_generation(), window->display, parent};
    if (!bind_globals(wayland) || !make_layers(wayland)) {
        destroy_objects(wayland);
        free(wayland);
        return NULL;
    }
    return &wayland->painter;
}
