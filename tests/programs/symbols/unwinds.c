/*
 * Usage: unwinds asleep|running|garbled COUNT
 * Compares remote_unwinder_trace with glibc's backtrace of the same moment. Each line has a name,
 * and then "whole", "short" or "wrong".
 */
#include "tests/programs/symbols/shapes.h"

#include "base/file.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/thread.h"
#include "stacks/remote_unwinder.h"

#include <execinfo.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    COPIED_BYTES = 32 << 10
};

static bool sleeps;
static int wake_pipe[2];
static _Atomic pid_t worker_id;
static const char *_Atomic stack_end;
static const char *_Atomic shape_name;
static atomic_bool is_caught;

static void *truth[UNWINDER_MAX_DEPTH];
static int truth_count;
static struct thread_state caught;
static char stack_copy[COPIED_BYTES];

/* The frame that starts the thread lies a little above `stack_end`. */
static void copy_stack(void) {
    const char *sp = (const char *)(uintptr_t)caught.sp; /* NOLINT(performance-no-int-to-ptr) */
    caught.stack_size = MIN_OF((size_t)(stack_end + 512 - sp), COPIED_BYTES);
    caught.stack = memcpy(stack_copy, sp, caught.stack_size);
}

__attribute__((noinline)) int innermost(int number) {
    if (sleeps) {
        truth_count = backtrace(truth, UNWINDER_MAX_DEPTH);
        is_caught = true;
        char byte;
        return (int)syscall(SYS_read, wake_pipe[0], &byte, 1) + 1;
    }
    struct timespec now;
    return clock_gettime(CLOCK_MONOTONIC, &now) + number;
}

int takes_many(int a, int b, int c, int d, int e, int f, int g, int h) {
    return innermost(a + (b & c & d & e & f & g & h & 1)) + 1;
}

/* Leaves return addresses all over the stack, for an unwinder to mistake. */
static int litter(int depth) {
    static int (*volatile again)(int) = litter;
    return depth ? again(depth - 1) + 1 : 0;
}

static void *work(void *unused) {
    stack_end = __builtin_frame_address(0);
    worker_id = thread_own_id();
    for (size_t i = 0;; i++) {
        litter(sleeps ? 1000 : 2);
        shape_name = shapes[i % shape_count].name;
        shapes[i % shape_count].run((int)(i / shape_count % 16) + 3);
    }
    return unused;
}

static void catch_running(int number, siginfo_t *info, void *context) {
    (void)number;
    (void)info;
    const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#if defined(__aarch64__)
    caught = (struct thread_state){machine->pc, machine->sp, .known_registers = INT32_MAX};
    memcpy(caught.registers, machine->regs, sizeof machine->regs);
#else
#if defined(__x86_64__)
    static const int order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                REG_R12, REG_R13, REG_R14, REG_R15};
    caught = (struct thread_state){machine->gregs[REG_RIP], machine->gregs[REG_RSP]};
#else
    static const int order[] = {REG_EAX, REG_ECX, REG_EDX, REG_EBX,
                                REG_ESP, REG_EBP, REG_ESI, REG_EDI};
    caught = (struct thread_state){(uintptr_t)machine->gregs[REG_EIP],
                                   (uintptr_t)machine->gregs[REG_ESP]};
#endif
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        caught.registers[i] = (uintptr_t)machine->gregs[order[i]];
        caught.known_registers |= 1u << i;
    }
#endif
    copy_stack();
    truth_count = backtrace(truth, UNWINDER_MAX_DEPTH);
    is_caught = true;
}

/* The line ends with the sp and the pc. */
static void catch_sleeper(void) {
    char path[64];
    char line[256] = "";
    text_format(path, sizeof path, "/proc/self/task/%d/syscall", worker_id);
    while (!file_read_start(path, line, sizeof line) || strtol(line, NULL, 10) != SYS_read ||
           *line == 'r') {
        sched_yield();
    }
    char *last = strrchr(line, ' ');
    caught = (struct thread_state){strtoull(last, NULL, 16)};
    *last = '\0';
    caught.sp = strtoull(strrchr(line, ' '), NULL, 16);
    copy_stack();
}

/* The two begin at different depths: a sleeper in the system call, a handler in its own frames. */
static const char *judge(const uintptr_t *pcs, size_t count) {
    size_t ours = sleeps ? (sizeof(void *) == 4 ? 3 : 2) : 1;
    int theirs = sleeps ? 1 : 3;
    for (; ours < count; ours++, theirs++) {
        if (theirs >= truth_count || pcs[ours] + 1 != (uintptr_t)truth[theirs]) {
            return "wrong";
        }
    }
    return theirs == truth_count ? "whole" : "short";
}

int main(int count, char **arguments) {
    pthread_t worker;
    sleeps = count == 3 && strcmp(arguments[1], "asleep") == 0;
    backtrace(truth, 1);
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = catch_running, .sa_flags = SA_SIGINFO},
              NULL);
    if (count != 3 || pipe(wake_pipe) != 0 || pthread_create(&worker, NULL, work, NULL) != 0) {
        return 2;
    }
    struct mapping_list mappings = {0};
    mappings_scan();
    mappings_list(real_time_ns(), &mappings);
    while (!shape_name) {
        sched_yield();
    }
    for (long left = strtol(arguments[2], NULL, 10); left > 0;) {
        if (!sleeps) {
            pthread_kill(worker, SIGUSR1);
        }
        do {
            usleep(50);
        } while (!atomic_exchange(&is_caught, false));
        if (sleeps) {
            catch_sleeper();
        }
        for (size_t at = 0; *arguments[1] == 'g' && at < COPIED_BYTES; at += sizeof(uintptr_t)) {
            memcpy(stack_copy + at, &(uintptr_t){(uintptr_t)innermost + 1}, sizeof(uintptr_t));
        }
        uintptr_t pcs[UNWINDER_MAX_DEPTH];
        const char *verdict = judge(pcs, remote_unwinder_trace(&caught, &mappings, pcs));
        const struct module *module = NULL;
        ARRAY_FOR_EACH (mapping, &mappings.all) {
            module = caught.pc >= mapping->start && caught.pc < mapping->end
                         ? modules_get(mapping->module)
                         : module;
        }
        printf("%s %s\n",
               sleeps   ? shape_name
               : module ? file_name_part(module->path)
                        : "none",
               verdict);
        left -= !sleeps || write(wake_pipe[1], "", 1) == 1;
    }
    remote_unwinder_close();
    return 0;
}
