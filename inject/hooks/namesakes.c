#include "inject/hooks/namesakes.h"

#include "base/array.h"
#include "base/symbol.h"
#include "gl/driver.h"
#include "inject/hooks/tables.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if __ELF_NATIVE_CLASS == 64
typedef Elf64_Rela relocation;
#define SYMBOL_INDEX ELF64_R_SYM
#define TABLE_TAG DT_RELA
#define TABLE_SIZE_TAG DT_RELASZ
#else
typedef Elf32_Rel relocation;
#define SYMBOL_INDEX ELF32_R_SYM
#define TABLE_TAG DT_REL
#define TABLE_SIZE_TAG DT_RELSZ
#endif

struct reference {
    char name[80];
    void **slot;
    void *own_definition; /* NULL if the library only uses the name */
    bool is_call;         /* perhaps not bound yet */
    bool is_read_only;
};

typedef ARRAY(struct reference) reference_list;

static void *in_library(const struct dl_phdr_info *library, uintptr_t offset) {
    return (void *)gl_offset_pointer((GLintptr)(library->dlpi_addr + offset));
}

static const ElfW(Phdr) * find_segment(const struct dl_phdr_info *library, ElfW(Word) type) {
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == type) {
            return &library->dlpi_phdr[i];
        }
    }
    return NULL;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *library, int tag) {
    const ElfW(Phdr) *segment = find_segment(library, PT_DYNAMIC);
    const ElfW(Dyn) *entry = segment ? in_library(library, segment->p_vaddr) : NULL;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag) {
        entry++;
    }
    return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader has already added the library's address to some. */
static const void *dynamic_pointer(const struct dl_phdr_info *library, int tag) {
    uintptr_t value = dynamic_value(library, tag);
    return in_library(library, value < library->dlpi_addr ? value : value - library->dlpi_addr);
}

/* The loader protects only the whole pages of that segment. */
static bool is_read_only(const struct dl_phdr_info *library, uintptr_t offset) {
    const ElfW(Phdr) *segment = find_segment(library, PT_GNU_RELRO);
    uintptr_t page_mask = ~((uintptr_t)getpagesize() - 1);
    return segment && offset >= (segment->p_vaddr & page_mask) &&
           offset < ((segment->p_vaddr + segment->p_memsz) & page_mask);
}

static void list_table(const struct dl_phdr_info *library, int tag, int size_tag,
                       reference_list *references) {
    const ElfW(Sym) *symbols = dynamic_pointer(library, DT_SYMTAB);
    const char *names = dynamic_pointer(library, DT_STRTAB);
    const relocation *table = dynamic_pointer(library, tag);
    size_t count = dynamic_value(library, size_tag) / sizeof *table;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[SYMBOL_INDEX(table[i].r_info)];
        const char *name = names + symbol->st_name;
        bool is_own = symbol->st_shndx != SHN_UNDEF;
        /* A call to a name that the library does not define is simply a GL call. */
        if ((name[0] != 'g' && name[0] != 'e') || (tag == DT_JMPREL && !is_own) ||
            !hooks_has(name)) {
            continue;
        }
        struct reference *reference = ARRAY_PUSH(references);
        if (reference) {
            text_format(reference->name, sizeof reference->name, "%s", name);
            reference->slot = in_library(library, table[i].r_offset);
            reference->own_definition = is_own ? in_library(library, symbol->st_value) : NULL;
            reference->is_call = tag == DT_JMPREL;
            reference->is_read_only = is_read_only(library, table[i].r_offset);
        }
    }
}

/* The program itself comes before vhud in every lookup. */
static int list_references(struct dl_phdr_info *library, size_t size, void *references) {
    (void)size;
    if (library->dlpi_name[0] && !gl_is_driver_library(library->dlpi_name) &&
        !dynamic_value(library, DT_TEXTREL)) {
        list_table(library, TABLE_TAG, TABLE_SIZE_TAG, references);
        list_table(library, DT_JMPREL, DT_PLTRELSZ, references);
    }
    return 0;
}

/* NULL for a reference to a GL function, which is for vhud to pass on. */
static void *rightful_target(const struct reference *reference) {
    void *next = symbol_next(reference->name);
    void *target = next ? next : symbol_seen_from(reference->slot, reference->name);
    bool is_own = reference->own_definition && target == reference->own_definition;
    return target && (symbol_is_variable(target) || (is_own && !next)) ? target : NULL;
}

static void reconnect(const struct reference *reference) {
    const void *bound =
        reference->is_call ? symbol_real_dlsym()(RTLD_DEFAULT, reference->name) : *reference->slot;
    void *target = bound && symbol_is_vhuds(bound) ? rightful_target(reference) : NULL;
    if (!target) {
        return;
    }
    size_t page_size = (size_t)getpagesize();
    char *page = (char *)reference->slot - (uintptr_t)reference->slot % page_size;
    if (!reference->is_read_only) {
        *reference->slot = target;
    } else if (mprotect(page, page_size, PROT_READ | PROT_WRITE) == 0) {
        *reference->slot = target;
        mprotect(page, page_size, PROT_READ);
    }
}

static int read_load_count(struct dl_phdr_info *library, size_t size, void *count) {
    (void)size;
    *(unsigned long *)count = (unsigned long)library->dlpi_adds;
    return 1;
}

void namesakes_reconnect(void) {
    static atomic_ulong loads_seen;
    unsigned long loads = 0;
    dl_iterate_phdr(read_load_count, &loads);
    if (atomic_exchange(&loads_seen, loads) == loads) {
        return;
    }
    /* Any lookup waits for a dlopen on another thread, whose library is then fully bound. */
    symbol_next("dlopen");
    reference_list references = {0};
    dl_iterate_phdr(list_references, &references);
    ARRAY_FOR_EACH (reference, &references) {
        /* Holds the library, which may have been unloaded since it was listed. */
        void *handle = symbol_open_library_of(reference->slot);
        if (handle) {
            reconnect(reference);
            dlclose(handle);
        }
    }
    ARRAY_FINISH(&references);
}
