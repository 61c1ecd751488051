#include "base/driver_library.h"

#include "base/array.h"
#include "base/file.h"

#include <fnmatch.h>

static bool matches_any(const char *path, const char *const *patterns, size_t count) {
    const char *name = file_name_part(path);
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(patterns[i], name, 0) == 0) {
            return true;
        }
    }
    return false;
}

bool is_driver_library(const char *path) {
    static const char *const patterns[] = {
        "libEGL[._]*",     "libGL.so*",   "libGLX[._]*", "libGLES*",
        "libGLdispatch.*", "libglapi.*",  "libgallium*", "*_dri.so",
        "libdrm*",         "libgbm.*",    "libnvidia-*", "libvulkan*",
        "lib[mM]ali[.-]*", "libsrv_um.*", "libGAL.*",    "libgsl.so",
    };
    return matches_any(path, patterns, COUNT_OF(patterns));
}

bool is_shader_compiler_library(const char *path) {
    static const char *const patterns[] = {"libLLVM*", "libnvidia-gpucomp.*",
                                           "libnvidia-glvkspirv.*"};
    return matches_any(path, patterns, COUNT_OF(patterns));
}
