#include "inject/session/surface.h"

THREAD_LOCAL struct surface *surface_current;

void surface_finish(struct surface *surface) {
    if (surface->route) {
        surface->route->ops->close(surface->route);
    }
    overlay_finish(&surface->overlay);
}
