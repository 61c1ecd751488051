#include "profiler/hitch/perf_ring.h"

#include "base/number.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_RING_BYTES = 512 << 10, /* what the kernel lets each user lock, for each CPU */
    MIN_RING_BYTES = 64 << 10,
    IS_PC = -1,
    IS_SP = -2,
};

/* The kernel writes them in the order of its own numbers. */
static const struct {
    int perf;
    int dwarf;
} registers[] = {
#if defined(__x86_64__)
    {PERF_REG_X86_AX, 0},   {PERF_REG_X86_BX, 3},     {PERF_REG_X86_CX, 2},
    {PERF_REG_X86_DX, 1},   {PERF_REG_X86_SI, 4},     {PERF_REG_X86_DI, 5},
    {PERF_REG_X86_BP, 6},   {PERF_REG_X86_SP, IS_SP}, {PERF_REG_X86_IP, IS_PC},
    {PERF_REG_X86_R8, 8},   {PERF_REG_X86_R9, 9},     {PERF_REG_X86_R10, 10},
    {PERF_REG_X86_R11, 11}, {PERF_REG_X86_R12, 12},   {PERF_REG_X86_R13, 13},
    {PERF_REG_X86_R14, 14}, {PERF_REG_X86_R15, 15},
#elif defined(__i386__)
    {PERF_REG_X86_AX, 0}, {PERF_REG_X86_BX, 3},     {PERF_REG_X86_CX, 1},
    {PERF_REG_X86_DX, 2}, {PERF_REG_X86_SI, 6},     {PERF_REG_X86_DI, 7},
    {PERF_REG_X86_BP, 5}, {PERF_REG_X86_SP, IS_SP}, {PERF_REG_X86_IP, IS_PC},
#elif defined(__aarch64__)
    {PERF_REG_ARM64_X29, 29},
    {PERF_REG_ARM64_LR, 30},
    {PERF_REG_ARM64_SP, IS_SP},
    {PERF_REG_ARM64_PC, IS_PC},
#endif
};

/* Every record that is asked for starts like this, but for one of lost records. */
struct record_start {
    struct perf_event_header header;
    uint64_t at_ns;
};

struct sample_record {
    struct record_start start;
    uint64_t abi;
    uint64_t registers[COUNT_OF(registers)];
    uint64_t reserved_size;
    char stack[PERF_STACK_BYTES];
    uint64_t used_size;
};

static int open_event(pid_t thread, bool samples_kernel) {
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof attributes,
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = PERF_PERIOD_NS,
        .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .exclude_kernel = !samples_kernel,
        .exclude_hv = true,
        .sample_id_all = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
        .context_switch = true,
        .sample_stack_user = PERF_STACK_BYTES,
    };
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        attributes.sample_regs_user |= UINT64_C(1) << registers[i].perf;
    }
    return (int)syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool fail_to_open(int failure, struct error *error) {
    if (failure == EACCES || failure == EPERM) {
        return FAIL(error,
                    "the kernel refuses perf events. Allow them with 'sudo sysctl "
                    "kernel.perf_event_paranoid=1', or in a container with CAP_PERFMON");
    }
    return FAIL(error, "this kernel has no perf events: %s", strerror(failure));
}

bool perf_ring_open(struct perf_ring *ring, pid_t thread, struct error *error) {
    *ring = (struct perf_ring){.opened_ns = real_time_ns(), .samples_kernel = true};
    int fd = open_event(thread, true);
    if (fd < 0) {
        ring->samples_kernel = false;
        fd = open_event(thread, false);
    }
    if (fd < 0) {
        return fail_to_open(errno, error);
    }
    for (size_t size = MAX_RING_BYTES; !ring->page && size >= MIN_RING_BYTES; size /= 2) {
        void *memory =
            mmap(NULL, (size_t)getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        ring->page = memory == MAP_FAILED ? NULL : memory;
        ring->size = size;
    }
    close(fd);
    return ring->page || FAIL(error,
                              "there is no locked memory left for perf events. Raise "
                              "kernel.perf_event_mlock_kb, or 'ulimit -l'");
}

void perf_ring_close(struct perf_ring *ring) {
    if (ring->page) {
        munmap(ring->page, (size_t)getpagesize() + ring->size);
    }
    ring->page = NULL;
}

static void copy_out(const struct perf_ring *ring, uint64_t position, void *to, size_t size) {
    const char *data = (const char *)ring->page + getpagesize();
    size_t start = (size_t)(position % ring->size);
    size_t first = MIN_OF(size, ring->size - start);
    memcpy(mempcpy(to, data + start, first), data, size - first);
}

static uint64_t read_head(const struct perf_ring *ring) {
    return atomic_load_explicit((_Atomic uint64_t *)(void *)&ring->page->data_head,
                                memory_order_acquire);
}

static void free_until(const struct perf_ring *ring, uint64_t position) {
    atomic_store_explicit((_Atomic uint64_t *)(void *)&ring->page->data_tail, position,
                          memory_order_release);
}

/* Any record but a sample ends with its time. */
static struct record_start read_start(const struct perf_ring *ring, uint64_t position) {
    struct record_start start;
    copy_out(ring, position, &start, sizeof start);
    if (start.header.type != PERF_RECORD_SAMPLE) {
        copy_out(ring, position + start.header.size - sizeof start.at_ns, &start.at_ns,
                 sizeof start.at_ns);
    }
    return start;
}

/* In a time namespace, the kernel's clock is not the process's, and its records are of no use. */
static bool has_own_clock(const struct perf_ring *ring, int64_t at_ns) {
    return at_ns >= ring->opened_ns && at_ns <= real_time_ns();
}

bool perf_ring_skip(struct perf_ring *ring, int64_t until_ns) {
    if (!ring->page) {
        return false;
    }
    uint64_t head = read_head(ring);
    uint64_t position = ring->page->data_tail;
    if (position == 0 && head > 0 && !has_own_clock(ring, (int64_t)read_start(ring, 0).at_ns)) {
        perf_ring_close(ring);
        return false;
    }
    while (position < head) {
        struct record_start start = read_start(ring, position);
        if ((int64_t)start.at_ns >= until_ns) {
            break;
        }
        position += start.header.size;
    }
    free_until(ring, position);
    return head - position > ring->size / 4;
}

static struct thread_state state_of(const struct sample_record *sample) {
    struct thread_state state = {.stack = sample->stack,
                                 .stack_size = (size_t)MIN_OF(sample->used_size, PERF_STACK_BYTES)};
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        int number = registers[i].dwarf;
        if (number >= 0) {
            state.registers[number] = sample->registers[i];
            state.known_registers |= 1U << number;
        } else {
            *(number == IS_PC ? &state.pc : &state.sp) = sample->registers[i];
        }
    }
    return state;
}

static enum perf_record_kind kind_of_switch(unsigned flags) {
    return !(flags & PERF_RECORD_MISC_SWITCH_OUT)        ? PERF_RESUMED
           : flags & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? PERF_PREEMPTED
                                                         : PERF_SLEPT;
}

void perf_ring_read(struct perf_ring *ring, int64_t from_ns,
                    void (*visit)(const struct perf_record *record, void *data), void *data) {
    perf_ring_skip(ring, from_ns);
    if (!ring->page) {
        return;
    }
    struct sample_record sample;
    uint64_t head = read_head(ring);
    for (uint64_t position = ring->page->data_tail; position < head;) {
        struct record_start start = read_start(ring, position);
        struct perf_record record = {PERF_LOST, (int64_t)start.at_ns};
        if (start.header.type == PERF_RECORD_SAMPLE && start.header.size == sizeof sample) {
            copy_out(ring, position, &sample, sizeof sample);
            bool is_in_kernel =
                (start.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
            record.kind = is_in_kernel ? PERF_SAMPLED_IN_KERNEL : PERF_SAMPLED;
            record.state = state_of(&sample);
        } else if (start.header.type == PERF_RECORD_SWITCH) {
            record.kind = kind_of_switch(start.header.misc);
        }
        visit(&record, data);
        position += start.header.size;
        free_until(ring, position);
    }
}
