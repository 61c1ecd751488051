#include "inject/session/signals.h"

#include "base/array.h"

#include <signal.h>
#include <stdatomic.h>

static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static struct sigaction app_actions[COUNT_OF(watched)];
static sigset_t pending_before;
static atomic_bool has_arrived;

static void note_and_pass_on(int number, siginfo_t *info, void *context) {
    has_arrived = true;
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        if (watched[i] == number && (app_actions[i].sa_flags & SA_SIGINFO)) {
            app_actions[i].sa_sigaction(number, info, context);
        } else if (watched[i] == number) {
            app_actions[i].sa_handler(number);
        }
    }
}

void signals_begin_watch(void) {
    has_arrived = false;
    sigpending(&pending_before);
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        struct sigaction *app = &app_actions[i];
        if (sigaction(watched[i], NULL, app) == 0 && app->sa_handler != SIG_DFL &&
            app->sa_handler != SIG_IGN) {
            struct sigaction wrapped = *app;
            wrapped.sa_flags |= SA_SIGINFO;
            wrapped.sa_sigaction = note_and_pass_on;
            sigaction(watched[i], &wrapped, NULL);
        }
    }
}

void signals_end_watch(void) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        struct sigaction now;
        if (sigaction(watched[i], NULL, &now) == 0 && now.sa_sigaction == note_and_pass_on) {
            sigaction(watched[i], &app_actions[i], NULL);
        }
    }
}

/* An app that uses signalfd or sigwait keeps them blocked. */
bool signals_have_arrived(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        if (sigismember(&pending, watched[i]) && !sigismember(&pending_before, watched[i])) {
            return true;
        }
    }
    return has_arrived;
}
