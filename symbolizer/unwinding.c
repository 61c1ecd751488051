#include "symbolizer/unwinding.h"

#include "base/id_map.h"
#include "stacks/remote_unwinder.h"
#include "symbolizer/call_instruction.h"
#include "symbolizer/elf_file.h"
#include "symbolizer/frame_pointer.h"
#include "symbolizer/memory.h"

enum {
    ANY_THREAD = 1,
    MAX_KNOWN_RULES = 1 << 18,
};

/* Its file is opened when a stack first passes through it. */
struct loaded {
    char *path;
    char *id;
    uint64_t bias;
    uint64_t start;
    uint64_t end;
    bool was_opened;
    struct elf_file file;
    Dwfl_Module *module;
};

/* How the caller is found from an address. */
struct rule {
    bool ends_call; /* the address is the last byte of one */
    bool exists;
    bool needs_frame_pointer;
    bool is_of_signal; /* the caller's address is then not one after a call */
};

static struct process {
    int machine;
    ARRAY(struct loaded) modules;
    Dwfl *session;
    bool is_attached;
    struct id_map rules;
} process;

static struct walk {
    struct thread_state from; /* where libdw begins */
    struct stack_copy stack;
    struct text *answer;
    size_t count;
    bool is_first;
    bool follows_signal;
    bool is_at_call;
    bool must_begin_again;
} walk;

static int sp_register(void) {
    return process.machine == EM_X86_64 ? X86_64_RSP : process.machine == EM_386 ? 4 : 31;
}

static bool read_memory(Dwfl *session, Dwarf_Addr address, Dwarf_Word *word, void *unused) {
    (void)session;
    (void)unused;
    bool is_read = stack_copy_read(&walk.stack, address, process.machine == EM_386 ? 4 : 8, word);
    /* Only addresses matter here, and a return address may be signed in its top bits. */
    *word = process.machine == EM_AARCH64 ? code_address_offset(*word) : *word;
    return is_read;
}

static bool set_registers(Dwfl_Thread *thread, void *unused) {
    (void)unused;
    for (int i = 0; i < THREAD_STATE_REGISTERS; i++) {
        bool is_real = process.machine == EM_AARCH64 || i < (process.machine == EM_386 ? 8 : 16);
        if (is_real && (walk.from.known_registers >> i & 1)) {
            dwfl_thread_state_registers(thread, i, 1, &walk.from.registers[i]);
        }
    }
    /* On x86 it has a number, by which the rules of a PLT read it. */
    if (process.machine != EM_AARCH64) {
        dwfl_thread_state_registers(thread, process.machine == EM_386 ? 8 : 16, 1, &walk.from.pc);
    }
    dwfl_thread_state_register_pc(thread, walk.from.pc);
    return dwfl_thread_state_registers(thread, sp_register(), 1, &walk.from.sp);
}

static pid_t next_thread(Dwfl *session, void *unused, void **thread) {
    (void)unused;
    bool is_first = !*thread;
    *thread = session;
    return is_first ? ANY_THREAD : 0;
}

static void forget_modules(void) {
    dwfl_end(process.session);
    ARRAY_FOR_EACH (loaded, &process.modules) {
        elf_file_close(&loaded->file);
        free(loaded->path);
        free(loaded->id);
    }
    ARRAY_FINISH(&process.modules);
    id_map_finish(&process.rules, free);
    process = (struct process){process.machine};
}

static void read_mappings(struct cursor *request) {
    uint64_t count = cursor_number(request);
    if (count) {
        forget_modules();
        process.session = elf_begin_session();
    }
    for (; count && !request->failed; count--) {
        struct loaded *loaded = APPEND(&process.modules);
        loaded->path = copy_text(request);
        loaded->id = copy_text(request);
        loaded->bias = cursor_number(request);
        loaded->start = cursor_number(request);
        loaded->end = cursor_number(request);
        struct cursor image = cursor_text(request);
        loaded->file = cursor_left(&image) ? elf_file_from_memory(image) : (struct elf_file){{-1}};
    }
}

/* A driver may have no id, and is then known by its size in memory alone. */
static void open_module(struct loaded *loaded) {
    loaded->was_opened = true;
    if (!loaded->file.elf) {
        loaded->file = elf_file_open("", loaded->path);
    }
    if (*loaded->id && !elf_file_keep_if_id(&loaded->file, loaded->id)) {
        loaded->file = elf_file_of_client();
        elf_file_keep_if_id(&loaded->file, loaded->id);
    }
    Dwfl_Module *module = elf_file_report(&loaded->file, process.session, loaded->bias);
    Dwarf_Addr end = 0;
    dwfl_module_info(module, NULL, NULL, &end, NULL, NULL, NULL, NULL);
    loaded->module = *loaded->id || end == loaded->end ? module : NULL;
}

static const struct loaded *find_module(uint64_t address) {
    ARRAY_FOR_EACH (loaded, &process.modules) {
        if (address >= loaded->start && address < loaded->end) {
            if (!loaded->was_opened) {
                open_module(loaded);
            }
            return loaded->module ? loaded : NULL;
        }
    }
    return NULL;
}

static bool find_code(uint64_t address, struct code *code) {
    const struct loaded *loaded = find_module(address);
    Dwarf_Addr bias;
    if (loaded) {
        *code = (struct code){loaded->file.elf, dwfl_module_eh_cfi(loaded->module, &bias),
                              loaded->bias};
    }
    return loaded && code->cfi;
}

static void read_rule(Dwfl_Module *module, Dwarf_CFI *(*find_table)(Dwfl_Module *, Dwarf_Addr *),
                      uint64_t address, struct rule *rule) {
    Dwarf_Addr bias = 0;
    Dwarf_CFI *table = rule->exists ? NULL : find_table(module, &bias);
    Dwarf_Frame *frame;
    if (table && dwarf_cfi_addrframe(table, address - bias, &frame) == 0) {
        rule->exists = dwarf_frame_info(frame, NULL, NULL, &rule->is_of_signal) >= 0;
        rule->needs_frame_pointer = process.machine == EM_X86_64 && frame_pointer_is_base(frame);
        free(frame);
    }
}

static struct rule find_rule(uint64_t address) {
    if (process.rules.count > MAX_KNOWN_RULES) {
        id_map_finish(&process.rules, free);
    }
    bool is_new;
    struct rule *rule = or_exit(id_map_get_or_add(&process.rules, address, sizeof *rule, &is_new));
    const struct loaded *loaded = is_new ? find_module(address) : NULL;
    if (loaded) {
        struct call_instruction call =
            call_instruction_before(loaded->file.elf, address + 1 - loaded->bias);
        rule->ends_call = call.is_direct || call.is_indirect;
        read_rule(loaded->module, dwfl_module_eh_cfi, address, rule);
        read_rule(loaded->module, dwfl_module_dwarf_cfi, address, rule);
    }
    return *rule;
}

/* libdw cannot be told a register halfway, so it begins again at this frame. */
static void recover_frame_pointer(Dwfl_Frame *frame, uint64_t address) {
    struct thread_state from = {address, .known_registers = 1u << X86_64_RBP};
    walk.must_begin_again = dwfl_frame_reg(frame, X86_64_RSP, &from.sp) == 0 &&
                            frame_pointer_recover(find_code, &walk.stack, address, walk.is_at_call,
                                                  from.sp, &from.registers[X86_64_RBP]);
    walk.from = from;
}

/* Where there is no rule, libdw would guess by the frame pointer. */
static int visit_frame(Dwfl_Frame *frame, void *unused) {
    (void)unused;
    Dwarf_Addr address;
    if (!dwfl_frame_pc(frame, &address, NULL) || !address) {
        return DWARF_CB_ABORT;
    }
    if (!walk.is_first) {
        walk.is_at_call = !walk.follows_signal;
        address -= walk.is_at_call;
    }
    struct rule rule = find_rule(address);
    if (!walk.is_first) {
        /* The rules of assembly code can be wrong, as those of glibc's memcpy on i386 are. */
        if (walk.is_at_call && !rule.ends_call && !rule.is_of_signal) {
            return DWARF_CB_ABORT;
        }
        bytes_put_number(walk.answer, address);
        walk.count++;
    }
    walk.is_first = false;
    walk.follows_signal = rule.is_of_signal;
    if (!rule.exists || walk.count == UNWINDER_MAX_DEPTH) {
        return DWARF_CB_ABORT;
    }
    Dwarf_Word rbp;
    if (rule.needs_frame_pointer && dwfl_frame_reg(frame, X86_64_RBP, &rbp) != 0) {
        recover_frame_pointer(frame, address);
        return DWARF_CB_ABORT;
    }
    return DWARF_CB_OK;
}

static bool attach(uint64_t pc) {
    static const Dwfl_Thread_Callbacks callbacks = {
        .next_thread = next_thread,
        .memory_read = read_memory,
        .set_initial_registers = set_registers,
    };
    const struct loaded *loaded = process.is_attached ? NULL : find_module(pc);
    if (loaded) {
        process.is_attached =
            dwfl_attach_state(process.session, loaded->file.elf, ANY_THREAD, &callbacks, NULL);
    }
    return process.is_attached;
}

void unwinding_serve(struct cursor *request, struct text *answer) {
    process.machine = (int)cursor_number(request);
    read_mappings(request);
    walk = (struct walk){.answer = answer, .count = 1};
    struct thread_state *from = &walk.from;
    from->pc = cursor_number(request);
    from->sp = cursor_number(request);
    from->known_registers = (uint32_t)cursor_number(request);
    for (size_t i = 0; i < THREAD_STATE_REGISTERS; i++) {
        from->registers[i] = from->known_registers >> i & 1 ? cursor_number(request) : 0;
    }
    walk.stack = (struct stack_copy){from->sp, cursor_text(request)};
    walk.must_begin_again = !request->failed && attach(from->pc);
    while (walk.must_begin_again) {
        walk.must_begin_again = false;
        walk.is_first = true;
        dwfl_getthread_frames(process.session, ANY_THREAD, visit_frame, NULL);
    }
}
