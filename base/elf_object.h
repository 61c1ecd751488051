/*
 * The program and its libraries as they lie in memory. Unlike dlopen and dlsym, this makes no
 * allocation, runs no constructor and leaves dlerror alone.
 */
#pragma once

#include <link.h>
#include <stdbool.h>

/* Valid while the object stays loaded. */
struct elf_object {
    const char *path; /* "" for the program */
    size_t index;     /* in the order of loading */
    uintptr_t base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    const ElfW(Dyn) * dynamic;
    const ElfW(Sym) * symbols;
    const char *strings;
};

/* A slot that the loader fills in with a symbol's address, or with a copy of its value. */
struct elf_reference {
    const char *name;
    void *slot;
    bool is_call; /* perhaps not bound yet */
    bool is_copy;
    bool is_weak;
    size_t size;
};

struct elf_load_counts {
    size_t objects;
    unsigned long long loads;
    unsigned long long unloads;
};

struct elf_load_counts elf_count_loads(void);

/* Until `visit` gives true. Nothing is unloaded meanwhile, so `visit` must not call the loader. */
bool elf_for_each_object(bool (*visit)(const struct elf_object *object, void *data), void *data);

bool elf_find_by_address(const void *address, struct elf_object *object);

/* Whether that is its path, its file's name or its soname. */
bool elf_has_name(const struct elf_object *object, const char *name);

/* The name of a library that it depends on, or NULL past the last. */
const char *elf_needed(const struct elf_object *object, size_t index);
bool elf_needs(const struct elf_object *user, const struct elf_object *library);

/* NULL unless the object defines and exports it. */
const ElfW(Sym) * elf_find_symbol(const struct elf_object *object, const char *name);
void *elf_address_of(const struct elf_object *object, const ElfW(Sym) * symbol);
bool elf_is_function(const ElfW(Sym) * symbol); /* false for NULL */

void elf_for_each_reference(const struct elf_object *object,
                            void (*visit)(const struct elf_reference *reference, void *data),
                            void *data);

/* Into the object's memory, even where that is read-only. */
bool elf_write(const struct elf_object *object, void *to, const void *from, size_t size);

/*
 * Points the object's calls of that function at another. Call it from a visitor, so that two
 * threads never change a page's protection at once.
 */
void elf_redirect(const struct elf_object *object, const char *name, void *function);
