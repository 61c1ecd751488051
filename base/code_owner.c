#include "base/code_owner.h"

#include "base/driver_library.h"
#include "base/elf_object.h"

#include <stdatomic.h>
#include <stdint.h>

enum {
    MAX_SEGMENTS = 64
};

static struct {
    _Atomic uintptr_t start;
    _Atomic uintptr_t end;
    _Atomic(enum code_owner) owner;
} segments[MAX_SEGMENTS];

static bool note_object(const struct elf_object *object, void *data) {
    size_t *count = data;
    enum code_owner owner = is_driver_library(object->path)       ? CODE_OF_DRIVER
                            : elf_has_name(object, "libxcb.so.1") ? CODE_OF_XCB
                                                                  : CODE_OF_APP;
    for (size_t i = 0; i < object->segment_count && *count < MAX_SEGMENTS; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        uintptr_t start = object->base + segment->p_vaddr;
        bool is_vhuds = (uintptr_t)note_object - start < segment->p_memsz;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            (owner != CODE_OF_APP || is_vhuds)) {
            segments[*count].owner = is_vhuds ? CODE_OF_VHUD : owner;
            segments[*count].start = start;
            segments[*count].end = start + segment->p_memsz;
            ++*count;
        }
    }
    return false;
}

void code_owner_scan(void) {
    size_t count = 0;
    elf_for_each_object(note_object, &count);
    for (; count < MAX_SEGMENTS; count++) {
        segments[count].end = 0;
    }
}

enum code_owner code_owner_of(const void *address) {
    for (size_t i = 0; i < MAX_SEGMENTS && segments[i].end; i++) {
        if ((uintptr_t)address >= segments[i].start && (uintptr_t)address < segments[i].end) {
            return segments[i].owner;
        }
    }
    return CODE_OF_APP;
}
