/* The ways to ask for a signal's handler, and to wait for a signal with no timeout. */
#include "inject/process/signals.h"

#include "inject/preload/clock/libc.h"

static int hook_sigaction(int number, const struct sigaction *wanted, struct sigaction *old) {
    int result = LIBC(sigaction)(number, wanted, old);
    if (result == 0 && old) {
        old->sa_handler = signals_unwrap(old->sa_handler);
    }
    return result;
}
LIBC_EXPORT(sigaction);

static sighandler_t hook_signal(int number, sighandler_t handler) {
    return signals_unwrap(LIBC(signal)(number, handler));
}
LIBC_EXPORT(signal);

/* What `signal` means in strict ISO C. */
static sighandler_t hook___sysv_signal(int number, sighandler_t handler) {
    return signals_unwrap(LIBC(__sysv_signal)(number, handler));
}
LIBC_EXPORT(__sysv_signal);

static int hook_sigwait(const sigset_t *signals, int *number) {
    int error = LIBC(sigwait)(signals, number);
    signals_note_taken(error ? 0 : *number);
    return error;
}
LIBC_EXPORT(sigwait);

static int hook_sigwaitinfo(const sigset_t *signals, siginfo_t *info) {
    int number = LIBC(sigwaitinfo)(signals, info);
    signals_note_taken(number);
    return number;
}
LIBC_EXPORT(sigwaitinfo);
