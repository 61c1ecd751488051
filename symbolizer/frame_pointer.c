/*
 * The prologue gives the size of the frame, and so the place of the return address. A stack is full
 * of stale ones, so the function must show no sign of moving rsp later, and the call before that
 * address must be one that can lead to the function.
 */
#include "symbolizer/frame_pointer.h"

#include "base/array.h"
#include "base/number.h"
#include "symbolizer/call_instruction.h"
#include "symbolizer/elf_file.h"

#include <dwarf.h>
#include <stdlib.h>

enum {
    WORD = 8,
    ALIGNMENT = 16,
    PAGE = 4096,
    MAX_PROLOGUE = 96,
    MAX_PUSHED_ARGUMENTS = 128,
    MAX_FUNCTION = 256 << 10,
};

struct function {
    uint64_t start; /* as loaded */
    const uint8_t *bytes;
    size_t size;
};

enum caller {
    CALLER_NONE,
    CALLER_POSSIBLE, /* through a pointer, a PLT or a tail call */
    CALLER_DIRECT,
};

static int64_t load_signed(const void *bytes) {
    return (int32_t)bytes_load_32(bytes);
}

static bool has_at(const struct function *function, size_t at, const char *pattern) {
    size_t size = strlen(pattern);
    return at + size <= function->size && memcmp(function->bytes + at, pattern, size) == 0;
}

static bool has_base(Dwarf_Frame *frame, unsigned base, Dwarf_Word offset) {
    Dwarf_Op *ops;
    size_t count;
    return dwarf_frame_cfa(frame, &ops, &count) == 0 && count == 1 && ops->atom == DW_OP_bregx &&
           ops->number == base && ops->number2 == offset;
}

bool frame_pointer_is_base(Dwarf_Frame *frame) {
    return has_base(frame, X86_64_RBP, ALIGNMENT);
}

static bool has_base_at(const struct code *code, uint64_t address, unsigned base) {
    Dwarf_Frame *frame = NULL;
    bool has = dwarf_cfi_addrframe(code->cfi, address - code->bias, &frame) == 0 &&
               has_base(frame, base, ALIGNMENT);
    free(frame);
    return has;
}

/* From the sorted table in .eh_frame_hdr, since libdw does not tell where a function starts. */
static bool find_function(const struct code *code, uint64_t address, struct function *function) {
    GElf_Phdr segment = {0};
    for (int i = 0; segment.p_type != PT_GNU_EH_FRAME; i++) {
        if (!gelf_getphdr(code->elf, i, &segment)) {
            return false;
        }
    }
    const size_t header_size = 12;
    struct cursor table = elf_bytes_at(code->elf, segment.p_vaddr);
    struct cursor header = cursor_take(&table, header_size);
    /* Its version, and the encodings that every linker uses. */
    if (table.failed || memcmp(header.at, "\x01\x1b\x03\x3b", 4) != 0) {
        return false;
    }
    int64_t wanted = (int64_t)(address - code->bias - segment.p_vaddr);
    size_t after = 0;
    for (size_t high = MIN_OF(bytes_load_32(header.at + WORD), cursor_left(&table) / WORD);
         after < high;) {
        size_t middle = after + (high - after) / 2;
        bool is_before = load_signed(table.at + middle * WORD) <= wanted;
        after = is_before ? middle + 1 : after;
        high = is_before ? high : middle;
    }
    if (!after) {
        return false;
    }
    const char *entry = table.at + (after - 1) * WORD;
    uint64_t start = segment.p_vaddr + load_signed(entry);
    struct cursor description = elf_bytes_at(code->elf, segment.p_vaddr + load_signed(entry + 4));
    struct cursor bytes = elf_bytes_at(code->elf, start);
    /* The function's size follows the entry's length, its CIE and the function's start. */
    size_t size = cursor_left(&description) >= 16 ? bytes_load_32(description.at + 12) : 0;
    *function = (struct function){start + code->bias, (const uint8_t *)bytes.at, size};
    return address - function->start < size && size <= MIN_OF(cursor_left(&bytes), MAX_FUNCTION);
}

/* Where the `mov %rsp,%rbp` ends that the rules confirm. 0 for none, as in a function's cold part.
 */
static size_t find_frame_setup(const struct code *code, const struct function *function) {
    for (size_t at = 0; at < function->size; at++) {
        if (has_at(function, at, "\x48\x89\xe5") &&
            has_base_at(code, function->start + at, X86_64_RSP) &&
            has_base_at(code, function->start + at + 3, X86_64_RBP)) {
            return at + 3;
        }
    }
    return 0;
}

/* As alloca and an over-aligned variable do. A false alarm only ends the stack early. */
static bool may_resize_frame(const struct function *function) {
    for (size_t at = 0; at + 3 <= function->size; at++) {
        const uint8_t *next = function->bytes + at;
        bool is_wide = next[0] == 0x48 || next[0] == 0x4c;
        bool takes_register = (next[1] == 0x29 || next[1] == 0x89) && (next[2] & 0xc7) == 0xc4;
        bool is_epilogue = has_at(function, at, "\x48\x89\xec"); /* mov %rbp,%rsp */
        bool aligns = has_at(function, at, "\x48\x83\xe4") || has_at(function, at, "\x48\x81\xe4");
        /* cmp %r11,%rsp ends a loop that probes a large frame. */
        if ((is_wide && takes_register && !is_epilogue) || aligns ||
            has_at(function, at, "\x4c\x39\xdc")) {
            return true;
        }
    }
    return false;
}

/* The bytes that a `sub` or an `add` there takes from rsp. 0 for any other instruction. */
static int64_t find_growth(const struct function *function, size_t at) {
    const uint8_t *next = function->bytes + at;
    bool is_short = has_at(function, at, "\x48\x83") && at + 4 <= function->size;
    bool is_long = has_at(function, at, "\x48\x81") && at + 7 <= function->size;
    int64_t amount = is_short ? (int8_t)next[3] : is_long ? load_signed(next + 3) : 0;
    return !amount ? 0 : next[2] == 0xec ? amount : next[2] == 0xc4 ? -amount : 0;
}

/* Stack clash protection takes a page at a time. */
static uint64_t find_locals_size(const struct function *function, size_t setup) {
    uint64_t size = 0;
    for (size_t at = setup, end = setup + MAX_PROLOGUE; at < MIN_OF(end, function->size); at++) {
        int64_t growth = find_growth(function, at);
        if (growth > 0) {
            size += (uint64_t)growth;
            end = growth == PAGE ? at + 2 * (size_t)ALIGNMENT : at;
        }
    }
    return size;
}

/* What lies below rbp of the registers that the function has pushed. */
static uint64_t find_saved_size(const struct code *code, uint64_t address) {
    static const int callee_saved[] = {3, 12, 13, 14, 15};
    uint64_t size = 0;
    Dwarf_Frame *frame = NULL;
    dwarf_cfi_addrframe(code->cfi, address - code->bias, &frame);
    for (size_t i = 0; frame && i < COUNT_OF(callee_saved); i++) {
        Dwarf_Op room[3];
        Dwarf_Op *ops;
        size_t count;
        if (dwarf_frame_register(frame, callee_saved[i], room, &ops, &count) == 0 && count == 2 &&
            ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst) {
            size = MAX_OF(size, -ops[1].number - ALIGNMENT);
        }
    }
    free(frame);
    return size;
}

/* A call's pushed arguments are dropped soon after it, or else by an epilogue that resets rsp. */
static bool may_have_pushed_arguments(const struct function *function, size_t after_call,
                                      uint64_t locals) {
    for (size_t at = after_call; at < MIN_OF(after_call + 2 * (size_t)ALIGNMENT, function->size);
         at++) {
        int64_t dropped = -find_growth(function, at);
        bool is_epilogue = (uint64_t)dropped == (locals ? locals : WORD);
        if (dropped > 0 && (!is_epilogue || (at == after_call && dropped % ALIGNMENT == 0))) {
            return true;
        }
    }
    /* pop into rax, rcx, rdx, rsi or rdi */
    uint8_t next = after_call < function->size ? function->bytes[after_call] : 0;
    return (next && strchr("\x58\x59\x5a\x5e\x5f", next)) ||
           memmem(function->bytes, function->size, "\x48\x8d\x65", 3); /* lea N(%rbp),%rsp */
}

/* Whether the code at `entry` is a PLT's stub, or has a jump to `target`. */
static bool may_jump_to(const struct code *code, uint64_t entry, uint64_t target) {
    struct cursor bytes = elf_bytes_at(code->elf, entry - code->bias);
    struct function from = {entry, (const uint8_t *)bytes.at, cursor_left(&bytes)};
    size_t first = has_at(&from, 0, "\xf3\x0f\x1e\xfa") ? 4 : 0; /* endbr64 */
    if (has_at(&from, first, "\xff\x25") || has_at(&from, first, "\xf2\xff\x25")) {
        return true;
    }
    if (!find_function(code, entry, &from)) {
        return false;
    }
    for (size_t at = 0; at + 2 <= from.size; at++) {
        const uint8_t *next = from.bytes + at;
        uint64_t here = from.start + at;
        if ((*next == 0xeb && here + 2 + (int8_t)next[1] == target) ||
            (*next == 0xe9 && at + 5 <= from.size && here + 5 + load_signed(next + 1) == target)) {
            return true;
        }
    }
    return false;
}

static enum caller judge_caller(code_finder *find_code, const struct stack_copy *stack,
                                uint64_t rbp, uint64_t callee) {
    uint64_t outer_rbp;
    uint64_t after_call;
    struct code code;
    struct function caller;
    if (!stack_copy_read(stack, rbp, WORD, &outer_rbp) ||
        !stack_copy_read(stack, rbp + WORD, WORD, &after_call) || !find_code(after_call, &code) ||
        !find_function(&code, after_call - 1, &caller) ||
        (has_base_at(&code, after_call - 1, X86_64_RBP) &&
         (outer_rbp <= rbp || outer_rbp % ALIGNMENT))) {
        return CALLER_NONE;
    }
    struct call_instruction call = call_instruction_before(code.elf, after_call - code.bias);
    uint64_t target = after_call + call.distance;
    if (call.is_direct && target == callee) {
        return CALLER_DIRECT;
    }
    bool is_possible = call.is_indirect || (call.is_direct && may_jump_to(&code, target, callee));
    return is_possible ? CALLER_POSSIBLE : CALLER_NONE;
}

bool frame_pointer_recover(code_finder *find_code, const struct stack_copy *stack, uint64_t address,
                           bool is_at_call, uint64_t sp, uint64_t *rbp) {
    struct code code;
    struct function function;
    if (!find_code(address, &code) || !find_function(&code, address, &function)) {
        return false;
    }
    size_t setup = find_frame_setup(&code, &function);
    if (!setup || may_resize_frame(&function)) {
        return false;
    }
    uint64_t locals = find_locals_size(&function, setup);
    uint64_t size = find_saved_size(&code, address) + locals;
    /* clang makes room for one word with a push. Only a function that calls none is not aligned. */
    *rbp = (sp + size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    enum caller caller = judge_caller(find_code, stack, *rbp, function.start);
    size_t after_call = address + 1 - function.start;
    if (!is_at_call || !may_have_pushed_arguments(&function, after_call, locals)) {
        return caller != CALLER_NONE;
    }
    /* Among several places, only a call of this very function will do. */
    for (uint64_t last = *rbp + MAX_PUSHED_ARGUMENTS; caller == CALLER_NONE && *rbp < last;) {
        *rbp += ALIGNMENT;
        caller = judge_caller(find_code, stack, *rbp, function.start);
    }
    return caller == CALLER_DIRECT;
}
