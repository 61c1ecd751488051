/* Whether the machine code before an address is a call, as it is before a return address. */
#pragma once

#include <libelf.h>
#include <stdbool.h>

struct call_instruction {
    bool is_direct; /* on x86, its bytes can be read either way */
    bool is_indirect;
    int64_t distance; /* from its end to the target of a direct one */
};

/* `end` is an address as the file has it. */
struct call_instruction call_instruction_before(Elf *elf, uint64_t end);
