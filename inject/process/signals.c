#include "inject/process/signals.h"

#include "base/array.h"
#include "base/fork.h"
#include "base/symbol.h"
#include "inject/process/quitting.h"

/* Past the hook, which hides the wrappers. */
#define REAL_SIGACTION SYMBOL_ONCE(symbol_next, sigaction)

/* A handler of one argument ignores the other two, on every processor that vhud runs on. */
typedef void any_handler(int number, siginfo_t *info, void *context);

static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static sigset_t pending_before;
static atomic_bool has_arrived;
static atomic_bool is_watching;

/*
 * A wrapper stands for one handler permanently, since a copy of it can outlive the freeze: system()
 * saves the handlers and puts them back when its command ends.
 */
#define WRAPPERS(X)                                                                                \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_WRAPPER(index)                                                                      \
    static void wrapper_##index(int number, siginfo_t *info, void *context) {                      \
        signals_note_taken(number);                                                                \
        ((any_handler *)wrapped[index])(number, info, context);                                    \
    }
#define LIST_WRAPPER(index) wrapper_##index,

static _Atomic(void *) wrapped[16];
WRAPPERS(DEFINE_WRAPPER)
static void *const wrappers[COUNT_OF(wrapped)] = {WRAPPERS(LIST_WRAPPER)};

void signals_note_taken(int number) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        if (watched[i] == number) {
            has_arrived = true;
        }
    }
}

sighandler_t signals_unwrap(sighandler_t handler) {
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if ((void *)handler == wrappers[i]) {
            return (sighandler_t)wrapped[i];
        }
    }
    return quitting_is_crash_reporter(handler) ? SIG_DFL : handler;
}

static sighandler_t wrap(sighandler_t handler) {
    if (handler == SIG_DFL || handler == SIG_IGN || signals_unwrap(handler) != handler) {
        return handler;
    }
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if (!wrapped[i] || wrapped[i] == (void *)handler) {
            wrapped[i] = (void *)handler;
            return (sighandler_t)wrappers[i];
        }
    }
    return handler;
}

static void replace_handlers(sighandler_t (*replace)(sighandler_t handler)) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        struct sigaction seen;
        struct sigaction replaced;
        if (REAL_SIGACTION(watched[i], NULL, &seen) != 0) {
            continue;
        }
        struct sigaction wanted = seen;
        wanted.sa_handler = replace(seen.sa_handler);
        /* Another thread may have set a handler in between, and that one must stay. */
        if (wanted.sa_handler != seen.sa_handler &&
            REAL_SIGACTION(watched[i], &wanted, &replaced) == 0 &&
            replaced.sa_handler != seen.sa_handler) {
            REAL_SIGACTION(watched[i], &replaced, NULL);
        }
    }
}

void signals_end_watch(void) {
    if (atomic_exchange(&is_watching, false)) {
        replace_handlers(signals_unwrap);
    }
}

void signals_begin_watch(void) {
    fork_add_reset(signals_end_watch);
    has_arrived = false;
    is_watching = true;
    sigpending(&pending_before);
    replace_handlers(wrap);
}

/* An app that uses signalfd or sigwait keeps them blocked. */
bool signals_have_arrived(void) {
    sigset_t pending;
    replace_handlers(wrap);
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        if (sigismember(&pending, watched[i]) && !sigismember(&pending_before, watched[i])) {
            return true;
        }
    }
    return has_arrived;
}
