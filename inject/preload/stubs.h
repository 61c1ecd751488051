/*
 * A row of numbered stubs, for functions whose signatures are not known. Each asks `resolver` where
 * to go, and jumps there with the stack and every argument register as they were.
 */
#pragma once

#include <stddef.h>

#define STUB_BYTES 16

#if defined(__x86_64__)
#define STUB_BODY "endbr64\n mov $.Lstub_number, %r11d\n jmp 1f\n"
#define STUB_COMMON(resolver)                                                                      \
    "sub $184, %rsp\n"                                                                             \
    ".cfi_adjust_cfa_offset 184\n"                                                                 \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movups %xmm\\n, 16 * \\n(%rsp)\n .endr\n"                    \
    "mov %rdi, 128(%rsp)\n"                                                                        \
    "mov %rsi, 136(%rsp)\n"                                                                        \
    "mov %rdx, 144(%rsp)\n"                                                                        \
    "mov %rcx, 152(%rsp)\n"                                                                        \
    "mov %r8, 160(%rsp)\n"                                                                         \
    "mov %r9, 168(%rsp)\n"                                                                         \
    "mov %rax, 176(%rsp)\n"                                                                        \
    "mov %r11d, %edi\n"                                                                            \
    "call " resolver                                                                               \
    "\n"                                                                                           \
    "mov %rax, %r11\n"                                                                             \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movups 16 * \\n(%rsp), %xmm\\n\n .endr\n"                    \
    "mov 128(%rsp), %rdi\n"                                                                        \
    "mov 136(%rsp), %rsi\n"                                                                        \
    "mov 144(%rsp), %rdx\n"                                                                        \
    "mov 152(%rsp), %rcx\n"                                                                        \
    "mov 160(%rsp), %r8\n"                                                                         \
    "mov 168(%rsp), %r9\n"                                                                         \
    "mov 176(%rsp), %rax\n"                                                                        \
    "add $184, %rsp\n"                                                                             \
    ".cfi_adjust_cfa_offset -184\n"                                                                \
    "jmp *%r11\n"
#elif defined(__i386__)
#define STUB_BODY "endbr32\n mov $.Lstub_number, %eax\n jmp 1f\n"
#define STUB_COMMON(resolver)                                                                      \
    "sub $12, %esp\n"                                                                              \
    ".cfi_adjust_cfa_offset 12\n"                                                                  \
    "mov %eax, (%esp)\n"                                                                           \
    "call " resolver                                                                               \
    "\n"                                                                                           \
    "add $12, %esp\n"                                                                              \
    ".cfi_adjust_cfa_offset -12\n"                                                                 \
    "jmp *%eax\n"
#elif defined(__aarch64__)
/* Hint 34 is bti c. */
#define STUB_BODY "hint 34\n mov w17, .Lstub_number\n b 1f\n"
#define STUB_COMMON(resolver)                                                                      \
    "stp x29, x30, [sp, -224]!\n"                                                                  \
    ".cfi_adjust_cfa_offset 224\n"                                                                 \
    ".cfi_rel_offset x30, 8\n"                                                                     \
    "stp x0, x1, [sp, 16]\n"                                                                       \
    "stp x2, x3, [sp, 32]\n"                                                                       \
    "stp x4, x5, [sp, 48]\n"                                                                       \
    "stp x6, x7, [sp, 64]\n"                                                                       \
    "str x8, [sp, 80]\n"                                                                           \
    "stp q0, q1, [sp, 96]\n"                                                                       \
    "stp q2, q3, [sp, 128]\n"                                                                      \
    "stp q4, q5, [sp, 160]\n"                                                                      \
    "stp q6, q7, [sp, 192]\n"                                                                      \
    "mov w0, w17\n"                                                                                \
    "bl " resolver                                                                                 \
    "\n"                                                                                           \
    "mov x16, x0\n"                                                                                \
    "ldp x0, x1, [sp, 16]\n"                                                                       \
    "ldp x2, x3, [sp, 32]\n"                                                                       \
    "ldp x4, x5, [sp, 48]\n"                                                                       \
    "ldp x6, x7, [sp, 64]\n"                                                                       \
    "ldr x8, [sp, 80]\n"                                                                           \
    "ldp q0, q1, [sp, 96]\n"                                                                       \
    "ldp q2, q3, [sp, 128]\n"                                                                      \
    "ldp q4, q5, [sp, 160]\n"                                                                      \
    "ldp q6, q7, [sp, 192]\n"                                                                      \
    "ldp x29, x30, [sp], 224\n"                                                                    \
    ".cfi_adjust_cfa_offset -224\n"                                                                \
    ".cfi_restore x30\n"                                                                           \
    "br x16\n"
#else
#error "vhud needs stubs for this architecture"
#endif

#define STUB_TEXT(number) #number

/* Declares `name`, in which stub N starts at byte N * STUB_BYTES, and `resolver`. */
#define STUBS(name, count, resolver)                                                                 \
    __asm__(".pushsection .text\n"                                                                 \
            ".balign 16\n"                                                                         \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n"                                                                  \
            ".type " #name ", %function\n" #name ":\n"                                             \
            ".cfi_startproc\n"                                                                     \
            ".set .Lstub_number, 0\n"                                                              \
            ".rept " STUB_TEXT(count) "\n" STUB_BODY                                               \
            ".balign 16\n"                                                                         \
            ".set .Lstub_number, .Lstub_number + 1\n"                                              \
            ".endr\n"                                                                              \
            "1:\n" STUB_COMMON(#resolver) ".cfi_endproc\n"                                         \
            ".size " #name ", . - " #name "\n"                                                     \
            ".popsection\n"); \
    __attribute__((visibility("hidden"))) void name(void);                                           \
    __attribute__((used)) void *resolver(unsigned number)
