#include "stacks/modules.h"

#include "base/array.h"
#include "base/driver_library.h"
#include "base/file.h"
#include "base/patterns.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* It only grows, so it needs no lock that a fork could leave taken. */
static _Atomic(const struct module *) modules[MAX_MODULES];

static enum module_kind kind_of(const char *path) {
    static const char *const runtimes[] = {
        "libc[.-]*",   "libm[.-]*",   "libpthread[.-]*", "librt[.-]*",
        "libdl[.-]*",  "ld-*",        "linux-*.so*",     "libgcc_s.*",
        "libstdc++.*", "libc++*.so*", "lib[at]san.*",    "libunwind.*",
    };
    const char *name = file_name_part(path);
    if (patterns_match_any(name, runtimes, COUNT_OF(runtimes))) {
        return MODULE_RUNTIME;
    }
    if (strcmp(name, "libvhud.so") == 0) {
        return MODULE_VHUD;
    }
    return is_driver_library(path) ? MODULE_DRIVER : MODULE_APP;
}

static struct module *create(const char *path, const char *id) {
    size_t path_size = strlen(path) + 1;
    size_t id_size = strlen(id) + 1;
    struct module *module = malloc(sizeof *module + path_size + id_size);
    if (module) {
        char *texts = (char *)(module + 1);
        module->path = memcpy(texts, path, path_size);
        module->id = memcpy(texts + path_size, id, id_size);
        module->kind = kind_of(path);
    }
    return module;
}

uint32_t modules_add(const char *path, const char *id) {
    struct module *added = create(path, id);
    uint32_t number = 0;
    for (uint32_t i = 0; added && !number && i < MAX_MODULES; i++) {
        const struct module *found = modules[i];
        if (!found && atomic_compare_exchange_strong(&modules[i], &found, added)) {
            return i + 1;
        }
        number = strcmp(found->path, path) == 0 && strcmp(found->id, id) == 0 ? i + 1 : 0;
    }
    free(added);
    return number;
}

const struct module *modules_get(uint32_t number) {
    return number > 0 && number <= MAX_MODULES ? modules[number - 1] : NULL;
}

uint32_t modules_count(void) {
    uint32_t count = 0;
    while (modules_get(count + 1)) {
        count++;
    }
    return count;
}
