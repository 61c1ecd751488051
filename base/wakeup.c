#include "base/wakeup.h"

#include "base/real_time.h"
#include "base/symbol.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Past vhud's own hook, which would take it for a wait of the app's. */
static void futex(atomic_int *word, int operation, int value, const struct timespec *timeout) {
    int app_errno = errno;
    SYMBOL_ONCE(symbol_next, syscall)(SYS_futex, word, operation, value, timeout);
    errno = app_errno;
}

void wakeup_send(struct wakeup *wakeup) {
    if (!atomic_exchange(&wakeup->is_due, 1)) {
        futex(&wakeup->is_due, FUTEX_WAKE_PRIVATE, 1, NULL);
    }
}

void wakeup_wait(struct wakeup *wakeup, int64_t timeout_ns) {
    struct timespec timeout = ns_to_timespec(timeout_ns > 0 ? timeout_ns : 0);
    futex(&wakeup->is_due, FUTEX_WAIT_PRIVATE, 0, &timeout);
    wakeup->is_due = 0;
}
