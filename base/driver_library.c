#include "base/driver_library.h"

#include "base/array.h"

#include <fnmatch.h>
#include <string.h>

bool is_driver_library(const char *path) {
    static const char *const patterns[] = {
        "libEGL[._]*",     "libGL.so*",   "libGLX[._]*", "libGLES*",
        "libGLdispatch.*", "libglapi.*",  "libgallium*", "*_dri.so",
        "libdrm*",         "libgbm.*",    "libnvidia-*", "libvulkan*",
        "lib[mM]ali[.-]*", "libsrv_um.*", "libGAL.*",    "libgsl.so",
    };
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], slash ? slash + 1 : path, 0) == 0) {
            return true;
        }
    }
    return false;
}
