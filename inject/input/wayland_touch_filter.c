#include "inject/input/wayland_touch_filter.h"

#include "inject/input/wayland.h"

#include <pthread.h>
#include <string.h>

enum {
    MAX_POINTS = 64
};

struct point {
    const struct wl_proxy *proxy; /* NULL for none */
    int32_t id;
    uint32_t serial;
    bool is_hidden;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct point points[MAX_POINTS];

/* With no proxy, a free one. */
static struct point *find(const struct wl_proxy *proxy, int32_t id) {
    for (struct point *point = points; point < points + MAX_POINTS; point++) {
        if (point->proxy == proxy && (!proxy || point->id == id)) {
            return point;
        }
    }
    return NULL;
}

/* A point that there is no room for must pass, since its end will. */
static enum touch_verdict begin(struct point fresh) {
    pthread_mutex_lock(&lock);
    struct point *point = find(fresh.proxy, fresh.id);
    point = point ? point : find(NULL, 0);
    if (point) {
        *point = fresh;
    }
    pthread_mutex_unlock(&lock);
    return point && fresh.is_hidden ? TOUCH_IS_HIDDEN : TOUCH_PASSES;
}

static enum touch_verdict go_on(struct wl_display *display, const struct wl_proxy *proxy,
                                int32_t id, bool is_end) {
    pthread_mutex_lock(&lock);
    struct point *point = find(proxy, id);
    struct point known = point ? *point : (struct point){0};
    if (point && is_end) {
        point->proxy = NULL;
    }
    pthread_mutex_unlock(&lock);
    if (known.is_hidden) {
        return TOUCH_IS_HIDDEN;
    }
    bool is_gestures =
        known.proxy && is_end && wayland_hides(display, STREAM_GESTURES, known.serial, false);
    return is_gestures ? TOUCH_ENDS_GESTURE : TOUCH_PASSES;
}

void wayland_touch_filter_forget(const struct wl_proxy *proxy) {
    pthread_mutex_lock(&lock);
    for (struct point *point = points; point < points + MAX_POINTS; point++) {
        point->proxy = point->proxy == proxy ? NULL : point->proxy;
    }
    pthread_mutex_unlock(&lock);
}

static enum touch_verdict judge(struct wl_display *display, const struct wl_proxy *proxy,
                                const char *event, const union wl_argument *values) {
    if (strcmp(event, "down") == 0) {
        bool is_hidden =
            wayland_hides(display, STREAM_TOUCHES, values[0].u, keyboard_is_exclusive());
        return begin((struct point){proxy, values[3].i, values[0].u, is_hidden});
    }
    if (strcmp(event, "up") == 0) {
        return go_on(display, proxy, values[2].i, true);
    }
    if (strcmp(event, "motion") == 0) {
        return go_on(display, proxy, values[1].i, false);
    }
    if (strcmp(event, "shape") == 0 || strcmp(event, "orientation") == 0) {
        return go_on(display, proxy, values[0].i, false);
    }
    if (strcmp(event, "cancel") == 0) {
        wayland_touch_filter_forget(proxy);
    }
    return TOUCH_PASSES;
}

/* A frame is hidden if all that it closes was. One thread dispatches a proxy's events in a row. */
enum touch_verdict wayland_touch_filter(struct wl_display *display, const struct wl_proxy *proxy,
                                        const char *event, const union wl_argument *values) {
    static THREAD_LOCAL struct {
        const struct wl_proxy *proxy;
        bool has_shown;
        bool has_hidden;
    } frame;
    if (strcmp(event, "frame") == 0) {
        bool is_hidden = frame.proxy == proxy && frame.has_hidden && !frame.has_shown;
        frame.has_shown = false;
        frame.has_hidden = false;
        return is_hidden ? TOUCH_IS_HIDDEN : TOUCH_PASSES;
    }
    enum touch_verdict verdict = judge(display, proxy, event, values);
    frame.proxy = proxy;
    frame.has_shown |= verdict != TOUCH_IS_HIDDEN;
    frame.has_hidden |= verdict == TOUCH_IS_HIDDEN;
    return verdict;
}
