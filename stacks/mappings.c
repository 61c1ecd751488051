#include "stacks/mappings.h"

#include "base/bytes.h"
#include "base/driver_library.h"
#include "base/elf_object.h"
#include "base/fork.h"
#include "base/guest.h"
#include "base/id_map.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "stacks/module_id.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

enum {
    KEEP_UNLOADED_S = 30
};

/* Its two times are those of the scans on either side of its life. */
struct timed_mapping {
    struct mapping mapping;
    uint64_t signature; /* tells it from another module that was loaded in its place */
    int64_t after_ns;
    int64_t before_ns; /* INT64_MAX while it is loaded */
    bool is_seen;
};

static struct state {
    pthread_mutex_t lock;
    ARRAY(struct timed_mapping) mappings;
    struct elf_load_counts counts;
    int64_t scanned_ns;
    atomic_bool has_scanned;
} state = {PTHREAD_MUTEX_INITIALIZER};

static void reset_in_child(void) {
    state = (struct state){PTHREAD_MUTEX_INITIALIZER};
}

static const char *memory_of(const struct elf_object *object, const ElfW(Phdr) * segment) {
    return (const char *)(object->base + segment->p_vaddr); /* NOLINT(performance-no-int-to-ptr) */
}

static void read_build_id(struct cursor notes, size_t alignment, char *id) {
    while (cursor_left(&notes) > sizeof(ElfW(Nhdr))) {
        const ElfW(Nhdr) *note = (const void *)notes.at;
        size_t mask = alignment - 1;
        cursor_take(&notes, (sizeof *note + note->n_namesz + mask) & ~mask);
        struct cursor value = cursor_take(&notes, (note->n_descsz + mask) & ~mask);
        if (notes.failed) {
            return;
        }
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0) {
            module_id_format_build_id(value.at, note->n_descsz, id);
        }
    }
}

static uint32_t find_code_crc(const struct elf_object *object) {
    uint32_t crc = 0;
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        module_id_add_segment(&crc, segment->p_type, segment->p_flags, memory_of(object, segment),
                              segment->p_filesz);
    }
    return crc;
}

/* The loader keeps the name that a library was opened by, which may be relative or a link. */
static uint32_t add_module(const struct elf_object *object, char *id) {
    char buffer[PATH_MAX];
    const char *given = object->path;
    if (!*given) {
        /* Where the loader was run as a program, it is what /proc/self/exe names. */
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        given = getauxval(AT_BASE) ? "/proc/self/exe" : (const char *)getauxval(AT_EXECFN);
    }
    const char *path = strchr(given, '/') && realpath(given, buffer) ? buffer : given;
    /* Mesa's drivers are links to one file, whose own name need not be a driver's. */
    path = is_driver_library(given) ? given : path;
    if (!*id && !is_driver_library(path)) {
        module_id_format_crc(find_code_crc(object), id);
    }
    return modules_add(path, id);
}

static bool note_object(const struct elf_object *object, void *unused) {
    (void)unused;
    char id[MODULE_ID_SIZE] = "";
    struct timed_mapping found = {
        {0, object->base, UINTPTR_MAX}, 0, state.scanned_ns, INT64_MAX, true};
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        const char *start = memory_of(object, segment);
        if (segment->p_type == PT_NOTE) {
            read_build_id((struct cursor){start, start + segment->p_filesz},
                          segment->p_align == 8 ? 8 : 4, id);
        } else if (segment->p_type == PT_LOAD) {
            found.mapping.start = MIN_OF(found.mapping.start, (uintptr_t)start);
            found.mapping.end = MAX_OF(found.mapping.end, (uintptr_t)start + segment->p_memsz);
        }
    }
    found.signature = id_hash(found.mapping.start, object->path, strlen(object->path));
    found.signature = id_hash(found.signature, id, strlen(id));
    found.signature = id_hash(found.signature, object->segments,
                              object->segment_count * sizeof *object->segments);
    ARRAY_FOR_EACH (known, &state.mappings) {
        if (known->before_ns == INT64_MAX && known->signature == found.signature) {
            known->is_seen = true;
            return false;
        }
    }
    found.mapping.module = add_module(object, id);
    struct timed_mapping *slot = found.mapping.module ? ARRAY_PUSH(&state.mappings) : NULL;
    if (slot) {
        *slot = found;
    }
    return false;
}

static void note_unloaded(int64_t now_ns) {
    size_t kept = 0;
    ARRAY_FOR_EACH (known, &state.mappings) {
        if (!known->is_seen) {
            known->before_ns = MIN_OF(known->before_ns, now_ns);
        }
        known->is_seen = false;
        if (known->before_ns > now_ns - KEEP_UNLOADED_S * NS_PER_SECOND) {
            state.mappings.items[kept++] = *known;
        }
    }
    state.mappings.count = kept;
}

void mappings_scan(void) {
    fork_add_reset(reset_in_child);
    pthread_mutex_lock(&state.lock);
    int64_t now_ns = real_time_ns();
    struct elf_load_counts counts = elf_count_loads();
    if (counts.loads != state.counts.loads || counts.unloads != state.counts.unloads) {
        elf_for_each_object(note_object, NULL);
        note_unloaded(real_time_ns());
    }
    state.counts = counts;
    state.scanned_ns = now_ns;
    state.has_scanned = true;
    pthread_mutex_unlock(&state.lock);
}

static void scan_as_guest(void *unused) {
    (void)unused;
    mappings_scan();
}

void mappings_note_load(void) {
    if (state.has_scanned && sandbox_keep_out()) {
        guest_run(scan_as_guest, NULL);
        sandbox_let_in();
    }
}

static bool may_be_there(const struct timed_mapping *known, int64_t at_ns) {
    return at_ns >= known->after_ns && at_ns < known->before_ns;
}

/* Of whatever overlaps the range from `start` to `end`. NULL unless that is one module. */
static const struct mapping *find_only(uintptr_t start, uintptr_t end, int64_t at_ns) {
    const struct mapping *only = NULL;
    ARRAY_FOR_EACH (known, &state.mappings) {
        const struct mapping *mapping = &known->mapping;
        if (start >= mapping->end || end <= mapping->start || !may_be_there(known, at_ns)) {
            continue;
        }
        if (only && (only->module != mapping->module || only->bias != mapping->bias)) {
            return NULL;
        }
        only = only ? only : mapping;
    }
    return only;
}

void mappings_translate(const uintptr_t *pcs, size_t count, int64_t at_ns,
                        code_address *addresses) {
    const struct mapping *mapping = NULL;
    pthread_mutex_lock(&state.lock);
    for (size_t i = 0; i < count; i++) {
        if (!mapping || pcs[i] < mapping->start || pcs[i] >= mapping->end) {
            mapping = find_only(pcs[i], pcs[i] + 1, at_ns);
        }
        addresses[i] = mapping ? code_address_make(mapping->module, pcs[i] - mapping->bias)
                               : code_address_make(0, pcs[i]);
    }
    pthread_mutex_unlock(&state.lock);
}

void mappings_list(int64_t at_ns, struct mapping_list *list) {
    list->all.count = 0;
    pthread_mutex_lock(&state.lock);
    ARRAY_FOR_EACH (known, &state.mappings) {
        const struct mapping *mapping = &known->mapping;
        struct mapping *slot = find_only(mapping->start, mapping->end, at_ns) == mapping
                                   ? ARRAY_PUSH(&list->all)
                                   : NULL;
        if (slot) {
            *slot = *mapping;
        }
    }
    pthread_mutex_unlock(&state.lock);
}
