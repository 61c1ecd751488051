#include "profiler/device/process.h"

#include "base/file.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

double process_resident_bytes(void) {
    char text[128];
    const char *second =
        file_read_start("/proc/self/statm", text, sizeof text) ? strchr(text, ' ') : NULL;
    return second ? (double)strtoull(second, NULL, 10) * (double)sysconf(_SC_PAGESIZE) : UNKNOWN;
}
