#include "inject/gl/hooks/interposers.h"

#include "base/array.h"
#include "base/elf_object.h"
#include "gl/names.h"
#include "inject/preload/tables.h"

#include <string.h>

/* Written only while the process has one thread. */
static ARRAY(struct overtaken) overtaken;

const struct overtaken *interposers_find_overtaken(const char *name) {
    ARRAY_FOR_EACH (entry, &overtaken) {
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
static void overtake(const struct elf_object *interposer, const struct elf_object *vhud,
                     const char *name) {
    const ElfW(Sym) *theirs = elf_find_symbol(interposer, name);
    const ElfW(Sym) *own = elf_is_function(theirs) ? elf_find_symbol(vhud, name) : NULL;
    if (!own || symbol_first(name) != elf_address_of(interposer, theirs)) {
        return;
    }
    struct overtaken *entry = ARRAY_PUSH(&overtaken);
    if (!entry) {
        return;
    }
    *entry =
        (struct overtaken){name, elf_address_of(interposer, theirs), elf_address_of(vhud, own)};
    if (!elf_write(vhud, (void *)&own->st_value, &(ElfW(Addr)){0}, sizeof own->st_value) ||
        !symbol_set_next(name, entry->function)) {
        overtaken.count--;
    }
}

static void overtake_hooks(const struct elf_object *interposer, const struct elf_object *vhud,
                           const struct hook *hooks) {
    for (; hooks->name; hooks++) {
        overtake(interposer, vhud, hooks->name);
    }
}

/* A tracer has all of GL and passes it on to vhud. From behind, it would trace the HUD too. */
static bool is_tracer(const struct elf_object *object) {
    return elf_find_symbol(object, "glGetString") && !elf_find_symbol(object, "dlsym");
}

/* It calls the loader all the same: with one thread, no lock can be waited for. */
static bool overtake_if_ahead(const struct elf_object *object, void *data) {
    const struct elf_object *vhud = data;
    if (object->index == vhud->index) {
        return true;
    }
    if (strchr(object->path, '/') && !is_tracer(object)) {
        overtake(object, vhud, "dlsym");
        overtake_hooks(object, vhud, egl_hooks);
        overtake_hooks(object, vhud, glx_hooks);
        for (size_t id = 0; id < GL_ID_COUNT; id++) {
            overtake(object, vhud, gl_commands[id].name);
        }
    }
    return false;
}

void interposers_overtake(void) {
    struct elf_object vhud;
    if (elf_find_by_address((const void *)interposers_overtake, &vhud)) {
        elf_for_each_object(overtake_if_ahead, &vhud);
    }
}
