#include "base/symbol.h"

#include "base/array.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

UNINSTRUMENTED dlsym_function *symbol_real_dlsym(void) {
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

void *symbol_open_library_of(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? open_if_loaded(info.dli_fname) : NULL;
}

bool symbol_same_library(const void *first, const void *second) {
    Dl_info first_info;
    Dl_info second_info;
    return dladdr(first, &first_info) && dladdr(second, &second_info) &&
           first_info.dli_fbase == second_info.dli_fbase;
}

bool symbol_is_vhuds(const void *address) {
    return symbol_same_library(address, (const void *)symbol_is_vhuds);
}

bool symbol_is_variable(const void *address) {
    Dl_info info;
    const ElfW(Sym) *entry = NULL;
    return dladdr1(address, &info, (void **)&entry, RTLD_DL_SYMENT) && entry &&
           ELF32_ST_TYPE(entry->st_info) == STT_OBJECT;
}

void *symbol_next_function(const char *name) {
    void *address = symbol_next(name);
    return address && !symbol_is_variable(address) ? address : NULL;
}

bool symbol_is_mapped(const void *address) {
    const char *page = (const char *)address - (uintptr_t)address % (uintptr_t)getpagesize();
    return address && mincore((void *)page, 1, &(unsigned char){0}) == 0;
}

static void *look_up_in_loaded(const char *library, const char *name) {
    void *handle = library[0] ? open_if_loaded(library) : NULL;
    void *address = handle ? look_up_quietly(handle, name) : NULL;
    /* The handle stays open when it answers, since the address will be remembered. */
    if (handle && (!address || symbol_is_vhuds(address))) {
        dlclose(handle);
        return NULL;
    }
    return address;
}

void *symbol_seen_from(const void *address, const char *name) {
    Dl_info info;
    return dladdr(address, &info) ? look_up_in_loaded(info.dli_fname, name) : NULL;
}

static int list_library(struct dl_phdr_info *info, size_t size, void *names) {
    (void)size;
    text_append_bytes(names, info->dlpi_name, strlen(info->dlpi_name) + 1);
    return 0;
}

void *symbol_anywhere(const char *name) {
    /* Listed first, since dlopen may not be called from inside dl_iterate_phdr. */
    struct text names = {0};
    dl_iterate_phdr(list_library, &names);
    void *address = NULL;
    for (size_t at = 0; !address && at < names.length; at += strlen(names.data + at) + 1) {
        address = look_up_in_loaded(names.data + at, name);
    }
    text_finish(&names);
    return address;
}

static intptr_t give_zero(void) {
    return 0;
}

void *symbol_remember(_Atomic(void *) *cached, void *address) {
    *cached = address;
    return address ? address : (void *)give_zero;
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
