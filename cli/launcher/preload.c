#include "cli/launcher/preload.h"

#include "base/array.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libvhud.so"

bool preload_find_command(char *path, struct error *error) {
    return realpath("/proc/self/exe", path) ||
           FAIL(error, "cannot tell where vhud is: /proc/self/exe: %s", strerror(errno));
}

/* Relative to the command, so that an installed tree can be moved. */
bool preload_find_folder(char *folder, struct error *error) {
    static const char *const candidates[] = {"inject", LIBRARY_FOLDER_FROM_BINDIR};
    char command[PATH_MAX];
    if (!preload_find_command(command, error)) {
        return false;
    }
    const char *home = dirname(command);
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        text_format(path, sizeof path, "%s/%s/" LIBRARY, home, candidates[i]);
        if (access(path, R_OK) == 0 && realpath(dirname(path), folder)) {
            return true;
        }
    }
    return FAIL(error, "cannot find vhud's library: %.400s is missing", path);
}

bool preload_has_32_bit_library(void) {
    char path[PATH_MAX];
    if (!preload_find_folder(path, &(struct error){0})) {
        return false;
    }
    text_format_more(path, sizeof path, "/i686/" LIBRARY);
    return access(path, R_OK) == 0;
}

static bool prepend(const char *variable, const char *item, struct error *error) {
    const char *before = getenv(variable);
    struct text value = {0};
    text_append(&value, "%s", item);
    if (before && *before) {
        text_append(&value, ":%s", before);
    }
    bool is_set = !value.failed && setenv(variable, text_string(&value), true) == 0;
    text_finish(&value);
    return is_set || FAIL(error, "cannot set %s: %s", variable, strerror(errno));
}

bool preload_library(struct error *error) {
    char folder[PATH_MAX];
    if (!preload_find_folder(folder, error)) {
        return false;
    }
    if (strpbrk(folder, ":;")) {
        return FAIL(error, "the loader cannot use '%.400s', which has ':' or ';' in it", folder);
    }
    /* AddressSanitizer would refuse to start behind a preloaded library. */
    if (!prepend("ASAN_OPTIONS", "verify_asan_link_order=0", error)) {
        return false;
    }
    /* Each process's loader fills this in, and so finds its 32-bit or 64-bit library. */
    if (preload_has_32_bit_library()) {
        text_format_more(folder, sizeof folder, "/$PLATFORM");
    }
    /* LD_PRELOAD splits at spaces, and the search path does not. */
    if (strchr(folder, ' ')) {
        return prepend("LD_LIBRARY_PATH", folder, error) && prepend("LD_PRELOAD", LIBRARY, error);
    }
    char path[PATH_MAX + sizeof LIBRARY];
    return prepend("LD_PRELOAD", text_format(path, sizeof path, "%s/" LIBRARY, folder), error);
}
