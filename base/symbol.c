#include "base/symbol.h"

#include "base/array.h"
#include "base/elf_object.h"
#include "base/loader_error.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static ARRAY(struct named_address {
    const char *name;
    void *address;
}) set_as_next;

static _Atomic(dlsym_function *) next_dlsym;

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

static bool find_in_loader(const struct elf_object *object, void *data) {
    struct named_address *wanted = data;
    const ElfW(Sym) *symbol = elf_find_symbol(object, wanted->name);
    if (symbol && elf_find_symbol(object, "dlinfo")) {
        wanted->address = elf_address_of(object, symbol);
    }
    return wanted->address != NULL;
}

void *symbol_in_loader(const char *name) {
    struct named_address wanted = {name};
    elf_for_each_object(find_in_loader, &wanted);
    return wanted.address;
}

static void *look_up_by(dlsym_function *look_up, void *handle, const char *name) {
    loader_error_hold();
    void *address = look_up(handle, name);
    loader_error_restore();
    return address;
}

static void *look_up_quietly(void *handle, const char *name) {
    return look_up_by(symbol_real_dlsym(), handle, name);
}

void *symbol_next(const char *name) {
    ARRAY_FOR_EACH (entry, &set_as_next) {
        if (strcmp(entry->name, name) == 0) {
            return entry->address;
        }
    }
    return look_up_quietly(RTLD_NEXT, name);
}

void *symbol_first(const char *name) {
    return look_up_quietly(RTLD_DEFAULT, name);
}

bool symbol_set_next(const char *name, void *address) {
    struct named_address *entry = ARRAY_PUSH(&set_as_next);
    if (entry) {
        *entry = (struct named_address){name, address};
    }
    return entry != NULL;
}

void symbol_find_next_dlsym(void) {
    next_dlsym = (dlsym_function *)symbol_next("dlsym");
}

UNINSTRUMENTED dlsym_function *symbol_next_dlsym(void) {
    return next_dlsym ? next_dlsym : symbol_real_dlsym();
}

static bool has_name(const struct elf_object *object, void *name) {
    return elf_has_name(object, name);
}

/* dlopen would search the disk for a library that is not loaded, which a sandbox may forbid. */
static void *open_if_loaded(const char *name) {
    if (!elf_for_each_object(has_name, (void *)name)) {
        return NULL;
    }
    loader_error_hold();
    void *handle = SYMBOL_ONCE(symbol_in_loader, dlopen)(name, RTLD_LAZY | RTLD_NOLOAD);
    loader_error_restore();
    return handle;
}

/* An interposer may wrap a function without exporting it. Asked for its own, it might call that. */
static void *as_interposed(void *address, const char *name) {
    if (!address || symbol_next_dlsym() == symbol_real_dlsym() || symbol_is_preloaded(address)) {
        return address;
    }
    void *handle = symbol_open_library_of(address);
    void *wrapper = handle ? look_up_by(symbol_next_dlsym(), handle, name) : NULL;
    return wrapper && !symbol_is_vhuds(wrapper) ? wrapper : address;
}

void *symbol_in_app_library(struct app_library *library, const char *name) {
    if (!library->handle) {
        library->handle = open_if_loaded(library->soname);
    }
    return library->handle ? as_interposed(look_up_quietly(library->handle, name), name) : NULL;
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

static bool needs_library(const struct elf_object *object, void *library) {
    return elf_needs(object, library);
}

/* It was loaded before libc, and so at the start, though nothing asked for it. */
bool symbol_is_preloaded(const void *address) {
    struct elf_object library;
    struct elf_object libc;
    return elf_find_by_address(address, &library) &&
           elf_find_by_address((const void *)symbol_real_dlsym(), &libc) &&
           library.index < libc.index && !elf_for_each_object(needs_library, &library);
}

void *symbol_next_function(const char *name) {
    void *address = symbol_next(name);
    return address && !symbol_is_variable(address) ? as_interposed(address, name) : NULL;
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
        loader_error_hold();
        dlclose(handle);
        loader_error_restore();
        return NULL;
    }
    return address;
}

void *symbol_seen_from(const void *address, const char *name) {
    Dl_info info;
    return dladdr(address, &info) ? as_interposed(look_up_in_loaded(info.dli_fname, name), name)
                                  : NULL;
}

static bool list_library(const struct elf_object *object, void *names) {
    text_append_bytes(names, object->path, strlen(object->path) + 1);
    return false;
}

void *symbol_anywhere(const char *name) {
    /* Listed first, since dlopen may not be called from a visitor. */
    struct text names = {0};
    elf_for_each_object(list_library, &names);
    void *address = NULL;
    for (size_t at = 0; !address && at < names.length; at += strlen(names.data + at) + 1) {
        address = look_up_in_loaded(names.data + at, name);
        address = address && !symbol_is_variable(address) ? address : NULL;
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
    loader_error_hold();
    void *handle = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        error_format(error, "%s", loader_error_read());
    }
    loader_error_restore();
    if (!handle) {
        return false;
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
