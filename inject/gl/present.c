#include "inject/gl/present.h"

#include "inject/gl/error_check.h"
#include "inject/session/session.h"

struct swap_call {
    const struct gl_surface *surface;
    gl_swap *swap;
    const void *arguments;
};

static bool call_swap(void *data) {
    const struct swap_call *call = data;
    return call->swap(call->surface, call->arguments);
}

bool gl_present(struct gl_surface *surface, gl_swap *swap, const void *arguments) {
    if (!surface || session_is_presenting()) {
        return swap(NULL, arguments);
    }
    error_check_pause();
    return session_present(&surface->base, call_swap,
                           &(struct swap_call){surface, swap, arguments});
}

void gl_end_frame(void) {
    if (!session_is_presenting()) {
        struct gl_surface *surface =
            gl_surface_current ? gl_surface_current : gl_surface_placeholder();
        error_check_pause();
        session_end_frame(&surface->base, surface->is_single_buffered);
    }
}
