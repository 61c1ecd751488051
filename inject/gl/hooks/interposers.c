#include "inject/gl/hooks/interposers.h"

#include "base/array.h"
#include "base/elf_object.h"
#include "gl/names.h"
#include "inject/gl/hooks/tables.h"

#include "base/build_options.h"
#include <string.h>

/* Written only while the process has one thread. */
static ARRAY(struct reordered_symbol) reordered;

const struct reordered_symbol *interposers_find_reordered(const char *name) {
    ARRAY_FOR_EACH (entry, &reordered) {
        if (strcmp(entry->name, name) == 0) {
            return entry;
        }
    }
    return NULL;
}

/*
 * vhud's own export is withdrawn, since the interposer would otherwise find it as the next function
 * and call it in a loop. The loader passes over a symbol whose value is 0.
 */
static void reorder(const struct elf_object *interposer, const struct elf_object *vhud,
                    const char *name) {
    const ElfW(Sym) *theirs = elf_find_symbol(interposer, name);
    const ElfW(Sym) *own = elf_is_function(theirs) ? elf_find_symbol(vhud, name) : NULL;
    if (!own || symbol_first(name) != elf_address_of(interposer, theirs)) {
        return;
    }
    struct reordered_symbol *entry = ARRAY_PUSH(&reordered);
    if (!entry) {
        return;
    }
    *entry = (struct reordered_symbol){name, elf_address_of(interposer, theirs),
                                       elf_address_of(vhud, own)};
    if (!elf_write(vhud, (void *)&own->st_value, &(ElfW(Addr)){0}, sizeof own->st_value) ||
        !symbol_set_next(name, entry->function)) {
        reordered.count--;
    }
}

static void reorder_hooks(const struct elf_object *interposer, const struct elf_object *vhud,
                          const struct hook *hooks) {
    for (; hooks->name; hooks++) {
        reorder(interposer, vhud, hooks->name);
    }
}

/* A tracer has all of GL and passes it on to vhud. From behind, it would trace the HUD too. */
static bool is_tracer(const struct elf_object *object) {
    return elf_find_symbol(object, "glGetString") && !elf_find_symbol(object, "dlsym");
}

/* It calls the loader all the same: with one thread, no lock can be waited for. */
static bool reorder_if_ahead(const struct elf_object *object, void *data) {
    const struct elf_object *vhud = data;
    if (object->index == vhud->index) {
        return true;
    }
    if (strchr(object->path, '/') && !is_tracer(object)) {
        reorder(object, vhud, "dlsym");
        reorder_hooks(object, vhud, egl_hooks);
        if (HAS_X11) {
            reorder_hooks(object, vhud, glx_hooks);
        }
        for (size_t id = 0; id < GL_ID_COUNT; id++) {
            reorder(object, vhud, gl_commands[id].name);
        }
    }
    return false;
}

void interposers_reorder(void) {
    struct elf_object vhud;
    if (elf_find_by_address((const void *)interposers_reorder, &vhud)) {
        elf_for_each_object(reorder_if_ahead, &vhud);
    }
}
