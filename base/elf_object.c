#include "base/elf_object.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if __ELF_NATIVE_CLASS == 64
typedef Elf64_Rela relocation;
#define SYMBOL_INDEX ELF64_R_SYM
#define RELOCATION_TYPE ELF64_R_TYPE
#define TABLE_TAG DT_RELA
#define TABLE_SIZE_TAG DT_RELASZ
#define RELATIVE_COUNT_TAG DT_RELACOUNT
#else
typedef Elf32_Rel relocation;
#define SYMBOL_INDEX ELF32_R_SYM
#define RELOCATION_TYPE ELF32_R_TYPE
#define TABLE_TAG DT_REL
#define TABLE_SIZE_TAG DT_RELSZ
#define RELATIVE_COUNT_TAG DT_RELCOUNT
#endif

#if defined(__x86_64__)
#define COPY_RELOCATION R_X86_64_COPY
#elif defined(__i386__)
#define COPY_RELOCATION R_386_COPY
#else
#define COPY_RELOCATION R_AARCH64_COPY
#endif

static void *at_offset(const struct elf_object *object, uintptr_t offset) {
    return (void *)(object->base + offset); /* NOLINT(performance-no-int-to-ptr) */
}

static uintptr_t dynamic_value(const struct elf_object *object, long tag) {
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

/* The loader has already added the object's address to some. */
static const void *dynamic_pointer(const struct elf_object *object, long tag) {
    uintptr_t value = dynamic_value(object, tag);
    return value ? at_offset(object, value < object->base ? value : value - object->base) : NULL;
}

static int count_object(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    struct elf_load_counts *counts = data;
    *counts = (struct elf_load_counts){counts->objects + 1, info->dlpi_adds, info->dlpi_subs};
    return 0;
}

struct elf_load_counts elf_count_loads(void) {
    struct elf_load_counts counts = {0};
    dl_iterate_phdr(count_object, &counts);
    return counts;
}

struct walk {
    bool (*visit)(const struct elf_object *object, void *data);
    void *data;
    size_t index;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    struct walk *walk = data;
    struct elf_object object = {info->dlpi_name, walk->index++, info->dlpi_addr, info->dlpi_phdr,
                                info->dlpi_phnum};
    for (size_t i = 0; i < object.segment_count; i++) {
        if (object.segments[i].p_type == PT_DYNAMIC) {
            object.dynamic = at_offset(&object, object.segments[i].p_vaddr);
        }
    }
    object.symbols = dynamic_pointer(&object, DT_SYMTAB);
    object.strings = dynamic_pointer(&object, DT_STRTAB);
    return walk->visit(&object, walk->data);
}

bool elf_for_each_object(bool (*visit)(const struct elf_object *object, void *data), void *data) {
    return dl_iterate_phdr(visit_object, &(struct walk){visit, data}) != 0;
}

static const ElfW(Phdr) *
    find_loaded_segment(const struct elf_object *object, const void *address) {
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - object->base - segment->p_vaddr < segment->p_memsz) {
            return segment;
        }
    }
    return NULL;
}

struct search {
    const void *address;
    struct elf_object *found;
};

static bool take_if_it_holds(const struct elf_object *object, void *data) {
    const struct search *search = data;
    *search->found = *object;
    return find_loaded_segment(object, search->address) != NULL;
}

bool elf_find_by_address(const void *address, struct elf_object *object) {
    return elf_for_each_object(take_if_it_holds, &(struct search){address, object});
}

bool elf_has_name(const struct elf_object *object, const char *name) {
    const char *slash = strrchr(object->path, '/');
    uintptr_t soname = dynamic_value(object, DT_SONAME);
    return strcmp(object->path, name) == 0 || (slash && strcmp(slash + 1, name) == 0) ||
           (soname && strcmp(object->strings + soname, name) == 0);
}

const char *elf_needed(const struct elf_object *object, size_t index) {
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED && index-- == 0) {
            return object->strings + entry->d_un.d_val;
        }
    }
    return NULL;
}

bool elf_needs(const struct elf_object *user, const struct elf_object *library) {
    const char *name;
    for (size_t i = 0; (name = elf_needed(user, i)); i++) {
        if (elf_has_name(library, name)) {
            return true;
        }
    }
    return false;
}

static bool defines(const struct elf_object *object, size_t index, const char *name) {
    const ElfW(Sym) *symbol = &object->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && symbol->st_value &&
           strcmp(object->strings + symbol->st_name, name) == 0;
}

/* Four counts, a Bloom filter, the buckets, and then a hash for each symbol. */
static size_t find_by_gnu_hash(const struct elf_object *object, const uint32_t *table,
                               const char *name) {
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++) {
        hash = hash * 33 + (uint8_t)*at;
    }
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    const uint32_t *hashes = buckets + table[0];
    for (uint32_t index = table[0] ? buckets[hash % table[0]] : 0; index; index++) {
        uint32_t entry = hashes[index - table[1]];
        if ((entry | 1) == (hash | 1) && defines(object, index, name)) {
            return index;
        }
        if (entry & 1) {
            break;
        }
    }
    return 0;
}

/* Two counts, the buckets, and then each symbol's successor. */
static size_t find_by_old_hash(const struct elf_object *object, const uint32_t *table,
                               const char *name) {
    uint32_t hash = 0;
    for (const char *at = name; *at; at++) {
        hash = (hash << 4) + (uint8_t)*at;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    uint32_t index = table[0] ? table[2 + hash % table[0]] : 0;
    while (index && !defines(object, index, name)) {
        index = table[2 + table[0] + index];
    }
    return index;
}

const ElfW(Sym) * elf_find_symbol(const struct elf_object *object, const char *name) {
    const uint32_t *table = dynamic_pointer(object, DT_GNU_HASH);
    size_t index = table ? find_by_gnu_hash(object, table, name) : 0;
    if (!table && (table = dynamic_pointer(object, DT_HASH))) {
        index = find_by_old_hash(object, table, name);
    }
    return index ? &object->symbols[index] : NULL;
}

void *elf_address_of(const struct elf_object *object, const ElfW(Sym) * symbol) {
    return at_offset(object, symbol->st_value);
}

bool elf_is_function(const ElfW(Sym) * symbol) {
    return symbol && (ELF32_ST_TYPE(symbol->st_info) == STT_FUNC ||
                      ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC);
}

void elf_for_each_reference(const struct elf_object *object,
                            void (*visit)(const struct elf_reference *reference, void *data),
                            void *data) {
    for (int is_call = 0; is_call <= 1; is_call++) {
        const relocation *table = dynamic_pointer(object, is_call ? DT_JMPREL : TABLE_TAG);
        size_t size = dynamic_value(object, is_call ? DT_PLTRELSZ : TABLE_SIZE_TAG);
        /* Those that name no symbol come first, and are by far the most. */
        size_t first = is_call ? 0 : dynamic_value(object, RELATIVE_COUNT_TAG);
        for (size_t i = first; table && i < size / sizeof *table; i++) {
            const ElfW(Sym) *symbol = &object->symbols[SYMBOL_INDEX(table[i].r_info)];
            visit(&(struct elf_reference){object->strings + symbol->st_name,
                                          at_offset(object, table[i].r_offset), is_call,
                                          RELOCATION_TYPE(table[i].r_info) == COPY_RELOCATION,
                                          ELF32_ST_BIND(symbol->st_info) == STB_WEAK,
                                          symbol->st_size},
                  data);
        }
    }
}

/* The loader protects only the whole pages of that segment. */
static bool is_protected_after_loading(const struct elf_object *object, const void *address) {
    uintptr_t offset = (uintptr_t)address - object->base;
    uintptr_t page_mask = ~((uintptr_t)getpagesize() - 1);
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        if (segment->p_type == PT_GNU_RELRO && offset >= (segment->p_vaddr & page_mask) &&
            offset < ((segment->p_vaddr + segment->p_memsz) & page_mask)) {
            return true;
        }
    }
    return false;
}

/* A word is stored whole, since another thread may be calling through it. */
static void store(void *to, const void *from, size_t size) {
    uintptr_t word;
    if (size != sizeof word || (uintptr_t)to % sizeof word != 0) {
        memcpy(to, from, size);
        return;
    }
    memcpy(&word, from, sizeof word);
    atomic_store((atomic_uintptr_t *)to, word);
}

bool elf_write(const struct elf_object *object, void *to, const void *from, size_t size) {
    const ElfW(Phdr) *segment = find_loaded_segment(object, to);
    if (!segment) {
        return false;
    }
    if ((segment->p_flags & PF_W) && !is_protected_after_loading(object, to)) {
        store(to, from, size);
        return true;
    }
    int protection = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    size_t lead = (uintptr_t)to % (size_t)getpagesize();
    if (mprotect((char *)to - lead, lead + size, protection | PROT_WRITE) != 0) {
        return false;
    }
    store(to, from, size);
    mprotect((char *)to - lead, lead + size, protection);
    return true;
}

struct redirection {
    const struct elf_object *object;
    const char *name;
    void *function;
};

static void redirect_if_named(const struct elf_reference *reference, void *data) {
    const struct redirection *wanted = data;
    if (strcmp(reference->name, wanted->name) == 0) {
        elf_write(wanted->object, reference->slot, (const void *)&wanted->function, sizeof(void *));
    }
}

void elf_redirect(const struct elf_object *object, const char *name, void *function) {
    elf_for_each_reference(object, redirect_if_named,
                           &(struct redirection){object, name, function});
}
