#include "base/symbol.h"

#include "base/array.h"

#include <dlfcn.h>
#include <string.h>

dlsym_function *symbol_real_dlsym(void) {
    /* dlsym's version depends on the architecture and on the age of glibc. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4",
                                           "GLIBC_2.0"};
    static _Atomic(dlsym_function *) found;
    for (size_t i = 0; !found && i < COUNT_OF(versions); i++) {
        found = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    }
    return found;
}

static void *look_up_quietly(void *handle, const char *name) {
    void *address = symbol_real_dlsym()(handle, name);
    if (!address) {
        dlerror();
    }
    return address;
}

void *symbol_next(const char *name) {
    return look_up_quietly(RTLD_NEXT, name);
}

static void *open_if_loaded(const char *name) {
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) {
        dlerror();
    }
    return handle;
}

void *symbol_in_app_library(struct app_library *library, const char *name) {
    if (!library->handle) {
        library->handle = open_if_loaded(library->soname);
    }
    return library->handle ? look_up_quietly(library->handle, name) : NULL;
}

void symbol_pin_library(const void *address) {
    Dl_info info;
    if (dladdr(address, &info)) {
        open_if_loaded(info.dli_fname);
    }
}

bool symbol_same_library(const void *first, const void *second) {
    Dl_info first_info;
    Dl_info second_info;
    return dladdr(first, &first_info) && dladdr(second, &second_info) &&
           first_info.dli_fbase == second_info.dli_fbase;
}

bool symbol_load_library(const char *soname, const struct symbol_slot *slots, size_t count,
                         struct error *error) {
    void *handle = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        return FAIL(error, "%s", dlerror());
    }
    for (size_t i = 0; i < count; i++) {
        void *address = look_up_quietly(handle, slots[i].name);
        if (!address) {
            return FAIL(error, "%s has no %s", soname, slots[i].name);
        }
        memcpy(slots[i].pointer_address, &address, sizeof address);
    }
    return true;
}
