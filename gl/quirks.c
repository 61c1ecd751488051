#include "gl/quirks.h"

#include "base/text.h"

#include <string.h>

struct gl_quirks gl_quirks_detect(const char *vendor, const char *renderer) {
    bool is_llvmpipe = text_starts_with(renderer, "llvmpipe");
    bool runs_on_llvmpipe = strcasestr(renderer, "llvmpipe") != NULL;
    bool is_nvidia = text_starts_with(vendor, "NVIDIA");
    return (struct gl_quirks){
        .frees_fences_early = runs_on_llvmpipe,
        .has_false_timestamps = runs_on_llvmpipe,
        .finish_is_free = is_llvmpipe,
        .copies_stall = is_llvmpipe,
        .swap_hangs_without_x_server = is_llvmpipe,
        .reorders_uploads = text_starts_with(renderer, "zink"),
        .reports_load_by_nvml = is_nvidia,
    };
}
