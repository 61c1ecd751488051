#include "profiler/device/kernel_files.h"

#include "base/file.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

struct kernel_field kernel_read_field(const char *path, const char *key) {
    struct kernel_field field = {""};
    char contents[4096];
    file_read_start(path, contents, sizeof contents);
    const char *line = contents;
    while (line && !text_starts_with(line, key)) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    if (line) {
        const char *value = line + strlen(key) + strspn(line + strlen(key), " \t:=\"");
        text_format(field.text, sizeof field.text, "%.*s", (int)strcspn(value, "\"\n"), value);
    }
    return field;
}

double kernel_read_number(const char *path, const char *key) {
    struct kernel_field field = kernel_read_field(path, key);
    return field.text[0] ? (double)strtoull(field.text, NULL, 10) : UNKNOWN;
}

double kernel_read_meminfo(const char *key) {
    return kernel_read_number("/proc/meminfo", key) * 1024;
}
