#include "symbolizer/call_instruction.h"

#include "symbolizer/elf_file.h"

enum {
    LONGEST_CALL = 7
};

static bool is_indirect_on_x86(const uint8_t *end) {
    for (int size = 2; size <= LONGEST_CALL; size++) {
        const uint8_t *call = end - size;
        int mode = call[1] >> 6;
        bool has_index = mode != 3 && (call[1] & 7) == 4;
        bool is_absolute = mode == 0 && ((has_index && size > 2 ? call[2] : call[1]) & 7) == 5;
        int displacement = mode == 1 ? 1 : mode == 2 || is_absolute ? 4 : 0;
        if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 && size == 2 + has_index + displacement) {
            return true;
        }
    }
    return false;
}

struct call_instruction call_instruction_before(Elf *elf, uint64_t end) {
    uint8_t bytes[LONGEST_CALL] = {0};
    for (size_t back = 1; back <= LONGEST_CALL; back++) {
        struct cursor found = elf_bytes_at(elf, end - back);
        bytes[LONGEST_CALL - back] = cursor_left(&found) ? (uint8_t)*found.at : 0;
    }
    const uint8_t *after = bytes + LONGEST_CALL;
    uint32_t last = bytes_load_32(after - 4);
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) && header.e_machine == EM_AARCH64) {
        /* BL, and BLR with or without authentication */
        return (struct call_instruction){last >> 26 == 0x25, (last & 0xfefff000) == 0xd63f0000,
                                         (int32_t)(last << 6) / 16 - 4};
    }
    return (struct call_instruction){after[-5] == 0xe8, is_indirect_on_x86(after), (int32_t)last};
}
