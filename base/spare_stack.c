#include "base/spare_stack.h"

#include "base/sandbox.h"
#include "base/symbol.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Not always the spare one: a garbage collector that stops the thread expects it on its own. */
enum {
    MIN_ROOM_BYTES = 512 << 10,
    STACK_BYTES = 8 << 20,
    GUARD_BYTES = 64 << 10, /* the largest page there is */
};

struct spare_stack {
    char guard[GUARD_BYTES];
    char bytes[STACK_BYTES];
    ucontext_t caller;
    ucontext_t callee;
    void (*work)(void *data); /* NULL while the stack is free */
    void *data;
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

static void run_on_spare(void) {
    thread.spare->work(thread.spare->data);
}

static void switch_to(struct spare_stack *spare) {
    getcontext(&spare->callee);
    spare->callee.uc_stack = (stack_t){.ss_sp = spare->bytes, .ss_size = sizeof spare->bytes};
    spare->callee.uc_link = &spare->caller;
    makecontext(&spare->callee, run_on_spare, 0);
    swapcontext(&spare->caller, &spare->callee);
}

void spare_stack_run(void (*work)(void *data), void *data) {
    bool stays = sandbox_is_on() || has_room() || (thread.spare && thread.spare->work);
    if (!stays && !thread.spare) {
        thread.spare = create_spare();
    }
    if (stays || !thread.spare) {
        work(data);
        return;
    }
    thread.spare->work = work;
    thread.spare->data = data;
    switch_to(thread.spare);
    thread.spare->work = NULL;
}
