#include "base/guest.h"

#include "base/float_state.h"
#include "base/loader_error.h"
#include "base/spare_stack.h"
#include "base/symbol.h"

#include <errno.h>
#include <pthread.h>

static THREAD_LOCAL unsigned depth;

bool guest_is_running(void) {
    return depth > 0;
}

void guest_run(void (*work)(void *data), void *data) {
    int app_errno = errno;
    int cancel_state;
    /* A thread that was cancelled in here would take vhud's locks with it. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct float_state floats = float_state_hold();
    loader_error_hold();
    depth++;
    spare_stack_run(work, data);
    depth--;
    loader_error_restore();
    float_state_restore(floats);
    pthread_setcancelstate(cancel_state, NULL);
    errno = app_errno;
}
