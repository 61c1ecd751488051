#include "base/driver_library.h"

#include "base/array.h"
#include "base/file.h"
#include "base/patterns.h"

bool is_driver_library(const char *path) {
    static const char *const patterns[] = {
        "libEGL[._]*",     "libGL.so*",   "libGLX[._]*", "libGLES*",
        "libGLdispatch.*", "libglapi.*",  "libgallium*", "*_dri.so",
        "libdrm*",         "libgbm.*",    "libnvidia-*", "libvulkan*",
        "lib[mM]ali[.-]*", "libsrv_um.*", "libGAL.*",    "libgsl.so",
    };
    return patterns_match_any(file_name_part(path), patterns, COUNT_OF(patterns));
}

bool is_shader_compiler_library(const char *path) {
    static const char *const patterns[] = {"libLLVM*", "libnvidia-gpucomp.*",
                                           "libnvidia-glvkspirv.*"};
    return patterns_match_any(file_name_part(path), patterns, COUNT_OF(patterns));
}
