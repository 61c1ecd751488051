/* The programs and libraries that stacks refer to by number. Safe on any thread. */
#pragma once

#include <stdint.h>

enum {
    MAX_MODULES = 4096,
    MODULE_OFFSET_BITS = 48,
};

enum module_kind {
    MODULE_APP,
    MODULE_RUNTIME, /* the C and C++ libraries, the loader and the vDSO */
    MODULE_DRIVER,
    MODULE_VHUD,
};

/* It is never freed, so a library can be unloaded while stacks still refer to it. */
struct module {
    const char *path;
    const char *id; /* its build ID in hex, or a CRC, or "" for a driver that has neither */
    enum module_kind kind;
};

/* Returns its number, from 1, which is the same for the same path and id. 0 once the table is full.
 */
uint32_t modules_add(const char *path, const char *id);

/* NULL for 0, and for a number that no module has. */
const struct module *modules_get(uint32_t number);
uint32_t modules_count(void);

/*
 * A module's number and an address as the module's own file has it. A caller's address lies inside
 * the call instruction. Module 0 stands for code that is in no file, such as a JIT's.
 */
typedef uint64_t code_address;

static inline uint32_t code_address_module(code_address address) {
    return (uint32_t)(address >> MODULE_OFFSET_BITS);
}

static inline uint64_t code_address_offset(code_address address) {
    return address & ((UINT64_C(1) << MODULE_OFFSET_BITS) - 1);
}

static inline code_address code_address_make(uint32_t module, uint64_t offset) {
    return (uint64_t)module << MODULE_OFFSET_BITS | code_address_offset(offset);
}

static inline enum module_kind code_address_kind(code_address address) {
    const struct module *module = modules_get(code_address_module(address));
    return module ? module->kind : MODULE_APP;
}
