#include "inject/gl/hooks/symbol_clashes.h"

#include "base/array.h"
#include "base/elf_object.h"
#include "base/symbol.h"
#include "gl/driver.h"
#include "inject/gl/hooks/interposers.h"

#include "base/driver_library.h"
#include <errno.h>
#include <string.h>

/* A reference to a name that vhud exports. */
struct clash {
    struct elf_reference reference;
    struct elf_object user;
    void *hook;
    void *local; /* the definition among the libraries that were loaded along with the user */
    bool is_local_foreign;
    void *expected; /* in the slot, or NULL for anything */
    void *target;
    bool is_due;
};

typedef ARRAY(struct elf_object) object_list;

struct scan {
    struct elf_load_counts counts;
    size_t first_new;
    struct elf_object vhud;
    const struct elf_object *user;
    object_list scope; /* the user's; empty until it is needed */
    ARRAY(struct clash) clashes;
};

static atomic_ullong loads_seen;

static bool is_gl_name(const char *name) {
    name += name[0] == 'e';
    return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

/* A name of libc's is libc's without vhud too. This runs for every reference of every library. */
static bool may_clash(const char *name) {
    return is_gl_name(name) || name[0] == 'X' || text_starts_with(name, "wl_") ||
           text_starts_with(name, "xcb_") || text_starts_with(name, "gbm_");
}

static bool add_object(const struct elf_object *object, void *list) {
    struct elf_object *copy = ARRAY_PUSH((object_list *)list);
    if (copy) {
        *copy = *object;
    }
    return !copy;
}

/* What dlopen was asked for: the loader adds that first, and then what it needs. */
static const struct elf_object *find_root(const object_list *all, size_t index) {
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (elf_needs(&all->items[earlier], &all->items[index])) {
            return find_root(all, earlier);
        }
    }
    return &all->items[index];
}

static void add_needed(object_list *scope, const object_list *all, const char *name) {
    ARRAY_FOR_EACH (known, scope) {
        if (elf_has_name(known, name)) {
            return;
        }
    }
    ARRAY_FOR_EACH (object, all) {
        if (elf_has_name(object, name)) {
            add_object(object, scope);
            return;
        }
    }
}

/* Breadth first, as the loader searches it once the global scope has failed. */
static void list_local_scope(const struct elf_object *user, object_list *scope) {
    object_list all = {0};
    elf_for_each_object(add_object, &all);
    if (user->index < all.count) {
        add_object(find_root(&all, user->index), scope);
    }
    for (size_t i = 0; i < scope->count; i++) {
        const char *name;
        for (size_t n = 0; (name = elf_needed(&scope->items[i], n)); n++) {
            add_needed(scope, &all, name);
        }
    }
    ARRAY_FINISH(&all);
}

static void find_local_definition(struct scan *scan, struct clash *clash) {
    const char *name = clash->reference.name;
    if (scan->scope.count == 0) {
        list_local_scope(scan->user, &scan->scope);
    }
    ARRAY_FOR_EACH (object, &scan->scope) {
        const ElfW(Sym) *symbol = elf_find_symbol(object, name);
        if (symbol && object->index != scan->vhud.index) {
            clash->local = elf_address_of(object, symbol);
            clash->is_local_foreign = ELF32_ST_TYPE(symbol->st_info) == STT_OBJECT ||
                                      (ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
                                       is_gl_name(name) && !is_driver_library(object->path));
            return;
        }
    }
}

static void list_reference(const struct elf_reference *reference, void *data) {
    struct scan *scan = data;
    const struct reordered_symbol *reordered = interposers_find_reordered(reference->name);
    const ElfW(Sym) *exported = !reordered && may_clash(reference->name)
                                    ? elf_find_symbol(&scan->vhud, reference->name)
                                    : NULL;
    bool is_interposer = scan->user->index > 0 && scan->user->index < scan->vhud.index;
    struct clash *clash =
        exported || (reordered && !is_interposer) ? ARRAY_PUSH(&scan->clashes) : NULL;
    if (!clash) {
        return;
    }
    *clash = (struct clash){*reference, *scan->user};
    if (reordered) {
        clash->expected = reference->is_call ? NULL : reordered->function;
        clash->target = reordered->hook;
        clash->is_due = true;
    } else {
        clash->reference.name = scan->vhud.strings + exported->st_name;
        clash->hook = elf_address_of(&scan->vhud, exported);
        find_local_definition(scan, clash);
    }
}

static bool list_clashes(const struct elf_object *object, void *data) {
    struct scan *scan = data;
    if (object->index == 0) {
        scan->counts = elf_count_loads();
        unsigned long long new_count = scan->counts.loads - loads_seen;
        scan->first_new = new_count < scan->counts.objects ? scan->counts.objects - new_count : 0;
    }
    if (object->index >= scan->first_new && object->index != scan->vhud.index &&
        !is_driver_library(object->path)) {
        scan->user = object;
        scan->scope.count = 0;
        elf_for_each_reference(object, list_reference, scan);
    }
    return false;
}

/* A reference to the real function stays with vhud, which passes the calls on. */
static void choose_target(struct clash *clash) {
    const struct elf_reference *reference = &clash->reference;
    void *global = symbol_next(reference->name);
    clash->target = global ? global : clash->local;
    clash->expected = reference->is_call ? NULL : clash->hook;
    if (global) {
        clash->is_due = !gl_driver_may_own(reference->name, global);
    } else {
        clash->is_due =
            clash->local ? clash->is_local_foreign : reference->is_weak && !reference->is_call;
    }
    if (reference->is_call) {
        clash->is_due = clash->is_due && symbol_first(reference->name) == clash->hook;
    }
}

static void rebind(const struct clash *clash) {
    const struct elf_reference *reference = &clash->reference;
    if (reference->is_copy) {
        /* The program's copy of a library's variable was filled from vhud's code. */
        if (clash->target && loads_seen == 0 && memcmp(reference->slot, clash->hook, 1) == 0) {
            elf_write(&clash->user, reference->slot, clash->target, reference->size);
        }
    } else if (!clash->expected ||
               memcmp(reference->slot, (const void *)&clash->expected, sizeof(void *)) == 0) {
        elf_write(&clash->user, reference->slot, (const void *)&clash->target, sizeof(void *));
    }
}

/* As a visitor, so that no library is unloaded meanwhile. */
static bool rebind_all(const struct elf_object *program, void *data) {
    (void)program;
    const struct scan *scan = data;
    struct elf_load_counts counts = elf_count_loads();
    if (counts.loads != scan->counts.loads || counts.unloads != scan->counts.unloads) {
        return true;
    }
    ARRAY_FOR_EACH (clash, &scan->clashes) {
        if (clash->is_due) {
            rebind(clash);
        }
    }
    loads_seen = counts.loads;
    return true;
}

void symbol_clashes_rebind(void) {
    int app_errno = errno;
    while (elf_count_loads().loads != loads_seen) {
        struct scan scan = {0};
        elf_find_by_address((const void *)symbol_clashes_rebind, &scan.vhud);
        elf_for_each_object(list_clashes, &scan);
        /* Any lookup waits for a dlopen on another thread, whose libraries are then fully bound. */
        if (scan.clashes.count > 0) {
            symbol_next("dlopen");
        }
        ARRAY_FOR_EACH (clash, &scan.clashes) {
            if (clash->hook) {
                choose_target(clash);
            }
        }
        elf_for_each_object(rebind_all, &scan);
        ARRAY_FINISH(&scan.scope);
        ARRAY_FINISH(&scan.clashes);
    }
    errno = app_errno;
}
