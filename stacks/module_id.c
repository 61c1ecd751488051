#include "stacks/module_id.h"

#include "base/bytes.h"

#include <elf.h>

void module_id_format_build_id(const void *bytes, size_t size, char id[MODULE_ID_SIZE]) {
    *id = '\0';
    for (size_t i = 0; i < size && size <= MODULE_ID_SIZE / 2; i++) {
        text_format(id + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
    }
}

void module_id_add_segment(uint32_t *crc, uint32_t type, uint32_t flags, const void *bytes,
                           size_t size) {
    if (type == PT_LOAD && (flags & PF_X) && (flags & PF_R)) {
        *crc ^= bytes_crc32(bytes, size);
    }
}

void module_id_format_crc(uint32_t crc, char id[MODULE_ID_SIZE]) {
    text_format(id, MODULE_ID_SIZE, MODULE_CRC_PREFIX "%08x", crc);
}
