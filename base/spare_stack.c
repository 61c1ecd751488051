#include "base/spare_stack.h"

#include "base/sandbox.h"
#include "base/symbol.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

/* Not always the spare one: a garbage collector that stops the thread expects it on its own. */
enum {
    MIN_ROOM_BYTES = 512 << 10,
    STACK_BYTES = 8 << 20,
    GUARD_BYTES = 64 << 10, /* the largest page there is */
};

struct spare_stack {
    char guard[GUARD_BYTES];
    char bytes[STACK_BYTES];
    bool is_in_use;
};

static THREAD_LOCAL struct {
    bool is_measured;
    uintptr_t lowest_with_room;
    uintptr_t highest;
    struct spare_stack *spare;
} thread;

static pthread_key_t key;
static bool has_key;

static void measure_own_stack(void) {
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    thread.is_measured = true;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
        thread.lowest_with_room = (uintptr_t)lowest + MIN_ROOM_BYTES;
        thread.highest = (uintptr_t)lowest + size;
    }
}

/* A coroutine's stack lies outside the thread's, and nothing says how large it is. */
static bool has_room(void) {
    if (!thread.is_measured) {
        measure_own_stack();
    }
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > thread.lowest_with_room && here < thread.highest;
}

static void unmap(void *spare) {
    thread.spare = NULL;
    if (!sandbox_is_on()) {
        munmap(spare, sizeof(struct spare_stack));
    }
}

static void create_key(void) {
    has_key = pthread_key_create(&key, unmap) == 0;
}

static struct spare_stack *create_spare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct spare_stack *spare =
        mmap(NULL, sizeof *spare, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (spare == MAP_FAILED) {
        return NULL;
    }
    mprotect(spare->guard, sizeof spare->guard, PROT_NONE);
    if (has_key) {
        pthread_setspecific(key, spare);
    }
    return spare;
}

/* A call with a frame pointer, and not a switch of contexts, so that an unwinder finds the caller.
 */
__attribute__((visibility("hidden"))) void spare_stack_call(void *data, void (*work)(void *data),
                                                            void *top);

#if defined(__x86_64__)
#define CALL_ON_STACK                                                                              \
    "endbr64\n"                                                                                    \
    "push %rbp\n"                                                                                  \
    ".cfi_def_cfa_offset 16\n"                                                                     \
    ".cfi_offset %rbp, -16\n"                                                                      \
    "mov %rsp, %rbp\n"                                                                             \
    ".cfi_def_cfa_register %rbp\n"                                                                 \
    "mov %rdx, %rsp\n"                                                                             \
    "call *%rsi\n"                                                                                 \
    "leave\n"                                                                                      \
    ".cfi_def_cfa %rsp, 8\n"                                                                       \
    "ret\n"
#elif defined(__i386__)
#define CALL_ON_STACK                                                                              \
    "push %ebp\n"                                                                                  \
    ".cfi_def_cfa_offset 8\n"                                                                      \
    ".cfi_offset %ebp, -8\n"                                                                       \
    "mov %esp, %ebp\n"                                                                             \
    ".cfi_def_cfa_register %ebp\n"                                                                 \
    "mov 16(%ebp), %esp\n"                                                                         \
    "sub $12, %esp\n"                                                                              \
    "push 8(%ebp)\n"                                                                               \
    "call *12(%ebp)\n"                                                                             \
    "leave\n"                                                                                      \
    ".cfi_def_cfa %esp, 4\n"                                                                       \
    "ret\n"
#elif defined(__aarch64__)
#define CALL_ON_STACK                                                                              \
    "stp x29, x30, [sp, -16]!\n"                                                                   \
    ".cfi_def_cfa_offset 16\n"                                                                     \
    ".cfi_offset x29, -16\n"                                                                       \
    ".cfi_offset x30, -8\n"                                                                        \
    "mov x29, sp\n"                                                                                \
    ".cfi_def_cfa_register x29\n"                                                                  \
    "mov sp, x2\n"                                                                                 \
    "blr x1\n"                                                                                     \
    "mov sp, x29\n"                                                                                \
    "ldp x29, x30, [sp], 16\n"                                                                     \
    ".cfi_def_cfa sp, 0\n"                                                                         \
    ".cfi_restore x29\n"                                                                           \
    ".cfi_restore x30\n"                                                                           \
    "ret\n"
#endif

__asm__(
    ".pushsection .text\n"
    ".p2align 4\n"
    ".globl spare_stack_call\n"
    ".hidden spare_stack_call\n"
    ".type spare_stack_call, %function\n"
    "spare_stack_call:\n"
    ".cfi_startproc\n" CALL_ON_STACK
    ".cfi_endproc\n"
    ".size spare_stack_call, . - spare_stack_call\n"
    ".popsection\n");

void spare_stack_run(void (*work)(void *data), void *data) {
    bool stays = sandbox_is_on() || has_room() || (thread.spare && thread.spare->is_in_use);
    if (!stays && !thread.spare) {
        thread.spare = create_spare();
    }
    if (stays || !thread.spare) {
        work(data);
        return;
    }
    thread.spare->is_in_use = true;
    spare_stack_call(data, work, thread.spare->bytes + STACK_BYTES);
    thread.spare->is_in_use = false;
}
