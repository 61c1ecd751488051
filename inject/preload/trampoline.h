/*
 * Exports `name` as a stub that asks `resolver` where to go and jumps there with the arguments and
 * the return address untouched. C cannot promise that: dlsym goes by its return address, and
 * variadic arguments cannot be passed on. `resolver` sees at least the first six arguments.
 */
#pragma once

#include "inject/preload/export.h"

#if defined(__x86_64__)
#define TRAMPOLINE_BODY(resolver)                                                                  \
    "endbr64\n"                                                                                    \
    "sub $56, %rsp\n"                                                                              \
    ".cfi_adjust_cfa_offset 56\n"                                                                  \
    "mov %rdi, 0(%rsp)\n"                                                                          \
    "mov %rsi, 8(%rsp)\n"                                                                          \
    "mov %rdx, 16(%rsp)\n"                                                                         \
    "mov %rcx, 24(%rsp)\n"                                                                         \
    "mov %r8, 32(%rsp)\n"                                                                          \
    "mov %r9, 40(%rsp)\n"                                                                          \
    "mov %rax, 48(%rsp)\n"                                                                         \
    "mov %rsp, %rdi\n"                                                                             \
    "mov 56(%rsp), %rsi\n"                                                                         \
    "call " resolver                                                                               \
    "\n"                                                                                           \
    "mov %rax, %r11\n"                                                                             \
    "mov 0(%rsp), %rdi\n"                                                                          \
    "mov 8(%rsp), %rsi\n"                                                                          \
    "mov 16(%rsp), %rdx\n"                                                                         \
    "mov 24(%rsp), %rcx\n"                                                                         \
    "mov 32(%rsp), %r8\n"                                                                          \
    "mov 40(%rsp), %r9\n"                                                                          \
    "mov 48(%rsp), %rax\n"                                                                         \
    "add $56, %rsp\n"                                                                              \
    ".cfi_adjust_cfa_offset -56\n"                                                                 \
    "jmp *%r11\n"
#elif defined(__i386__)
#define TRAMPOLINE_BODY(resolver)                                                                  \
    "endbr32\n"                                                                                    \
    "lea 4(%esp), %eax\n"                                                                          \
    "mov (%esp), %ecx\n"                                                                           \
    "sub $12, %esp\n"                                                                              \
    ".cfi_adjust_cfa_offset 12\n"                                                                  \
    "mov %eax, 0(%esp)\n"                                                                          \
    "mov %ecx, 4(%esp)\n"                                                                          \
    "call " resolver                                                                               \
    "\n"                                                                                           \
    "add $12, %esp\n"                                                                              \
    ".cfi_adjust_cfa_offset -12\n"                                                                 \
    "jmp *%eax\n"
#elif defined(__aarch64__)
#define TRAMPOLINE_BODY(resolver)                                                                  \
    "hint 34\n" /* bti c */                                                                        \
    "stp x29, x30, [sp, -80]!\n"                                                                   \
    ".cfi_adjust_cfa_offset 80\n"                                                                  \
    ".cfi_rel_offset x30, 8\n"                                                                     \
    "stp x0, x1, [sp, 16]\n"                                                                       \
    "stp x2, x3, [sp, 32]\n"                                                                       \
    "stp x4, x5, [sp, 48]\n"                                                                       \
    "stp x6, x7, [sp, 64]\n"                                                                       \
    "add x0, sp, 16\n"                                                                             \
    "mov x1, x30\n"                                                                                \
    "bl " resolver                                                                                 \
    "\n"                                                                                           \
    "mov x16, x0\n"                                                                                \
    "ldp x0, x1, [sp, 16]\n"                                                                       \
    "ldp x2, x3, [sp, 32]\n"                                                                       \
    "ldp x4, x5, [sp, 48]\n"                                                                       \
    "ldp x6, x7, [sp, 64]\n"                                                                       \
    "ldp x29, x30, [sp], 80\n"                                                                     \
    ".cfi_adjust_cfa_offset -80\n"                                                                 \
    ".cfi_restore x30\n"                                                                           \
    "br x16\n"
#else
#error "vhud needs a trampoline for this architecture"
#endif

/* Also declares `resolver`, and `trampoline_NAME` as vhud's private name for the stub. */
#define TRAMPOLINE(name, resolver)                                                                   \
    __asm__(".pushsection .text\n"                                                                 \
            ".balign 16\n"                                                                         \
            ".globl " #name ", trampoline_" #name "\n"                                             \
            ".hidden trampoline_" #name "\n"                                                       \
            ".type " #name ", %function\n"                                                         \
            "trampoline_" #name ":\n" #name ":\n"                                                  \
            ".cfi_startproc\n" TRAMPOLINE_BODY(#resolver) ".cfi_endproc\n"                            \
            ".size " #name ", . - " #name "\n"                                                     \
            ".popsection\n"); \
    void trampoline_##name(void);                                                                    \
    __attribute__((used)) void *resolver(void *const *arguments, const void *caller)
