/* What tells one build of a module from another, both in memory and in a file. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Before the CRC-32, in hex, of the executable segments of a module that has no build ID. */
#define MODULE_CRC_PREFIX "crc:"

enum {
    MODULE_ID_SIZE = 2 * 64 + 1
};

/* In hex. "" for one that is too long. */
void module_id_format_build_id(const void *bytes, size_t size, char id[MODULE_ID_SIZE]);

/* Takes each of a module's segments, with its p_type and p_flags. `*crc` starts as 0. */
void module_id_add_segment(uint32_t *crc, uint32_t type, uint32_t flags, const void *bytes,
                           size_t size);
void module_id_format_crc(uint32_t crc, char id[MODULE_ID_SIZE]);
