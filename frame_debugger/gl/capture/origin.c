#include "frame_debugger/gl/capture/origin.h"

struct origin *capture_origin_of_trace(const uintptr_t *pcs, size_t count) {
    uint64_t key = id_hash(0, pcs, count * sizeof *pcs);
    struct origin *origin = id_map_get(&current_capture->origins_by_trace, key);
    if (origin) {
        return origin;
    }
    origin = origins_add(&current_capture->frame->base.summary.origins, stack_here());
    /* A trace is empty until the first stack has loaded the unwinder. */
    if (origin && count > 0) {
        id_map_put(&current_capture->origins_by_trace, key, origin);
    }
    return origin;
}
