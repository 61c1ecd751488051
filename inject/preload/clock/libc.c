#include "inject/preload/clock/libc.h"

#include "base/array.h"
#include "base/loader_error.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>

/* The linker gathers every use of LIBC here. */
extern struct libc_function __start_vhud_libc_functions[] __attribute__((visibility("hidden")));
extern struct libc_function __stop_vhud_libc_functions[] __attribute__((visibility("hidden")));

/* Functions whose oldest version takes other arguments, and the version that vhud hooks. */
static const struct {
    const char *prefix;
    const char *old;
    const char *hooked;
} versions[] = {

#if defined(__x86_64__)
    {"pthread_cond_", "GLIBC_2.2.5", "GLIBC_2.3.2"},
    {"timer_", "GLIBC_2.2.5", "GLIBC_2.3.3"},
#else
    {"pthread_cond_", "GLIBC_2.0", "GLIBC_2.3.2"},
    {"pthread_create", "GLIBC_2.0", "GLIBC_2.1"},
    {"sem_wait", "GLIBC_2.0", "GLIBC_2.1"},
#endif
};

static void *find_version(const char *name, const char *version) {
    loader_error_hold();
    void *address = dlvsym(RTLD_NEXT, name, version);
    loader_error_restore();
    return address;
}

/* Before glibc 2.36, RTLD_NEXT finds the oldest version. Another preloaded library may be next. */
static void *find_next(const char *name) {
    void *address = symbol_next(name);
    for (size_t i = 0; address && i < COUNT_OF(versions); i++) {
        if (text_starts_with(name, versions[i].prefix) &&
            address == find_version(name, versions[i].old)) {
            return find_version(name, versions[i].hooked);
        }
    }
    return address;
}

static long fail_as_missing(void) {
    errno = ENOSYS;
    return -1;
}

void *libc_find(struct libc_function *function) {
    int app_errno = errno;
    void *address = find_next(function->name);
    /* Before glibc 2.34, a plug-in may have loaded librt or libpthread for itself alone. */
    function->address = address ? address : symbol_anywhere(function->name);
    errno = app_errno;
    return function->address ? function->address : (void *)fail_as_missing;
}

__attribute__((constructor)) static void find_all(void) {
    int app_errno = errno;
    real_time_prepare();
    for (struct libc_function *function = __start_vhud_libc_functions;
         function < __stop_vhud_libc_functions; function++) {
        function->address = function->address ? function->address : find_next(function->name);
    }
    errno = app_errno;
}
