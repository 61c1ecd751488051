#include "gl/quirks.h"

#include "base/array.h"
#include "base/text.h"

#include <string.h>

static bool is_tiled(const char *vendor, const char *renderer) {
    static const char *const families[] = {"Adreno",  "Apple M", "Immortalis", "Mali",
                                           "PowerVR", "V3D",     "VC4",        "VideoCore"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (strstr(renderer, families[i])) {
            return true;
        }
    }
    return text_starts_with(vendor, "freedreno");
}

struct gl_quirks gl_quirks_detect(const char *vendor, const char *renderer, const char *version) {
    bool is_llvmpipe = text_starts_with(renderer, "llvmpipe");
    bool runs_on_llvmpipe = strcasestr(renderer, "llvmpipe") != NULL;
    bool is_nvidia = text_starts_with(vendor, "NVIDIA");
    return (struct gl_quirks){
        .frees_fences_early = runs_on_llvmpipe,
        .frees_tables_at_exit = strstr(version, "Mesa") != NULL,
        .has_false_timestamps = runs_on_llvmpipe,
        .renders_in_tiles = is_tiled(vendor, renderer),
        .renders_on_cpu = runs_on_llvmpipe,
        .shades_in_threads = is_llvmpipe,
        .finish_is_free = is_llvmpipe,
        .copies_stall = is_llvmpipe,
        .swap_hangs_without_x_server = is_llvmpipe,
        .reorders_uploads = text_starts_with(renderer, "zink"),
        .loses_storage_writes = text_starts_with(renderer, "virgl"),
        .counts_layers_as_views = is_nvidia,
        .faults_after_shared_fixed_function = is_nvidia,
        .reports_load_by_nvml = is_nvidia,
    };
}
