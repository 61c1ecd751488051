#include "base/float_state.h"

#if defined(__x86_64__) || defined(__i386__)

enum {
    X87_TRAP_MASKS = 0x3f,
    X87_FLAGS = 0xff,
    SSE_TRAP_MASKS = 0x1f80,
};

static struct float_state read_state(void) {
    uint16_t control;
    uint16_t status;
    uint32_t sse;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    __asm__ volatile("fnstsw %0" : "=am"(status));
    __asm__ volatile("stmxcsr %0" : "=m"(sse));
    return (struct float_state){control, status & X87_FLAGS, sse};
}

/* The status word can be loaded only as part of the whole environment, which is slow. */
static void write_x87(struct float_state state) {
    uint32_t environment[7];
    __asm__ volatile("fnstenv %0" : "=m"(environment));
    environment[0] = state.control;
    environment[1] = (environment[1] & ~(uint32_t)X87_FLAGS) | state.status;
    __asm__ volatile("fldenv %0" : : "m"(environment));
}

static void change_state(struct float_state from, struct float_state to) {
    if (from.control != to.control || from.status != to.status) {
        write_x87(to);
    }
    if (from.sse != to.sse) {
        __asm__ volatile("ldmxcsr %0" : : "m"(to.sse));
    }
}

static struct float_state without_traps(struct float_state state) {
    state.control |= X87_TRAP_MASKS;
    state.sse |= SSE_TRAP_MASKS;
    return state;
}

#elif defined(__aarch64__)

enum {
    TRAP_ENABLES = 0x9f00
};

static struct float_state read_state(void) {
    uint64_t control;
    uint64_t status;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("mrs %0, fpsr" : "=r"(status));
    return (struct float_state){(uint32_t)control, (uint32_t)status};
}

static void change_state(struct float_state from, struct float_state to) {
    if (from.control != to.control) {
        __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)to.control));
    }
    if (from.status != to.status) {
        __asm__ volatile("msr fpsr, %0" : : "r"((uint64_t)to.status));
    }
}

static struct float_state without_traps(struct float_state state) {
    state.control &= ~(uint32_t)TRAP_ENABLES;
    return state;
}

#else
#error "vhud needs this architecture's floating-point registers"
#endif

struct float_state float_state_hold(void) {
    struct float_state state = read_state();
    change_state(state, without_traps(state));
    return state;
}

void float_state_restore(struct float_state saved) {
    change_state(read_state(), saved);
}
