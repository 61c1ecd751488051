/* Where this process has had each module in memory, and when. Safe on any thread. */
#pragma once

#include "base/array.h"
#include "stacks/modules.h"

struct mapping {
    uint32_t module;
    uintptr_t bias; /* what the loader added to the file's addresses */
    uintptr_t start;
    uintptr_t end;
};

struct mapping_list {
    ARRAY(struct mapping) all;
};

/*
 * Notes what has been loaded and unloaded since the last scan. That is quick if nothing has. It is
 * for the app's threads: a fork during a scan would leave the loader locked in the child.
 */
void mappings_scan(void);

/* As a library is loaded, which may be gone again by the next scan. Does nothing before a first. */
void mappings_note_load(void);

/*
 * These two go by a real time of the last few seconds. Where two modules may have been in one
 * place at that time, neither is.
 */
void mappings_translate(const uintptr_t *pcs, size_t count, int64_t at_ns, code_address *addresses);
void mappings_list(int64_t at_ns, struct mapping_list *list);
