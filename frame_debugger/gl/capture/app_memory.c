/*
 * Copying the app's memory. A call may name more of it than exists, where the driver rejects the
 * call or reads only a part, as with too high a count for a uniform array.
 */
#include "base/app_memory.h"
#include "base/number.h"
#include "frame_debugger/gl/capture/state.h"

#include <string.h>

/* The size goes before the copy; see frame_copy_size. */
static const void *copy(const void *data, int64_t size, bool is_padded) {
    const size_t header = _Alignof(max_align_t);
    if (!current_capture || !data || size < 0) {
        return NULL;
    }
    size_t wanted = (size_t)MIN_OF((uint64_t)size, SIZE_MAX / 2);
    size_t readable = app_memory_readable_bytes(data, wanted);
    size_t kept = is_padded ? wanted : readable;
    char *memory = capture_alloc(header + kept);
    if (!memory) {
        return NULL;
    }
    ((size_t *)(memory + header))[-1] = kept;
    return memcpy(memory + header, data, readable);
}

const void *capture_copy(const void *data, int64_t size) {
    return copy(data, size, false);
}

const void *capture_copy_padded(const void *data, int64_t size) {
    return copy(data, size, true);
}
