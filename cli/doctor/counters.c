#include "cli/doctor/checks.h"

#include "base/symbol.h"
#include "profiler/timer.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

/* The first line, of the files that match, that starts with `prefix`. */
static bool find_line(const char *pattern, const char *prefix, char *line, int size) {
    glob_t paths;
    bool found = false;
    glob(pattern, 0, NULL, &paths);
    for (size_t i = 0; !found && i < paths.gl_pathc; i++) {
        FILE *file = fopen(paths.gl_pathv[i], "re");
        while (file && !found && fgets(line, size, file)) {
            found = text_starts_with(line, prefix);
        }
        if (file) {
            fclose(file);
        }
    }
    globfree(&paths);
    return found;
}

static void check_fdinfo(void) {
    static const char descriptors[] = "/proc/self/fdinfo/*";
    char line[256];
    if (find_line(descriptors, "drm-engine-", line, sizeof line) ||
        find_line(descriptors, "drm-cycles-", line, sizeof line)) {
        doctor_say(VERDICT_OK, "DRM fdinfo", "has %.*s", (int)strcspn(line, ":"), line);
    } else if (find_line(descriptors, "drm-driver:\tpan", line, sizeof line)) {
        doctor_say(VERDICT_PROBLEM, "DRM fdinfo",
                   "off; write 1 to the GPU's sysfs file 'profiling'");
    } else {
        doctor_say(VERDICT_ABSENT, "DRM fdinfo", "this driver reports no engine times");
    }
}

bool doctor_check_counters(void) {
    struct error error;
    char line[64];
    doctor_say(VERDICT_OK, "GL calls", "frame time, draws and triangles");
    bool has_queries = doctor_open_context(&error) && timer_has_queries();
    doctor_say(has_queries ? VERDICT_OK : VERDICT_ABSENT, "timer queries", "%s",
               has_queries ? "timestamps" : "profiles use the clock around glFinish");
    puts("  Sources of device load, which the HUD does not show:");
    check_fdinfo();
    bool has_sysfs =
        find_line("/sys/class/drm/card*/device/gpu_busy_percent", "", line, sizeof line);
    doctor_say(has_sysfs ? VERDICT_OK : VERDICT_ABSENT, "sysfs", "gpu_busy_percent, from amdgpu");
    bool has_nvml = symbol_load_library("libnvidia-ml.so.1", NULL, 0, &error);
    doctor_say(has_nvml ? VERDICT_OK : VERDICT_ABSENT, "NVML",
               "libnvidia-ml.so.1, from NVIDIA's driver");
    return true;
}
