#include "inject/gl/capture_turn.h"

#include "base/own_time.h"
#include "base/real_time.h"
#include "base/symbol.h"
#include "inject/input/display_lock.h"

#include <assert.h>
#include <stdatomic.h>

#define POLL_NS (200 * NS_PER_US)
#define SLICE_NS (10 * NS_PER_MS)
#define RESERVATION_NS NS_PER_SECOND
#define TIMEOUT_NS (5 * NS_PER_SECOND)

/* A thread is known by the address of its `depth`. */
static THREAD_LOCAL int depth;
static _Atomic(const int *) holder;
static _Atomic(const int *) last_holder;
static _Atomic(const int *) next_holder; /* has waited for a whole slice */
static atomic_uint turns;
static atomic_bool is_reserved;

static bool seize(void) {
    const int *nobody = NULL;
    if (!atomic_compare_exchange_strong(&holder, &nobody, &depth)) {
        return false;
    }
    last_holder = &depth;
    turns++;
    depth = 1;
    return true;
}

static bool is_due(bool has_paused, int64_t waited_ns) {
    if (is_reserved && last_holder != &depth && waited_ns < RESERVATION_NS) {
        return false;
    }
    const int *next = NULL;
    if (waited_ns > SLICE_NS) {
        atomic_compare_exchange_strong(&next_holder, &next, &depth);
    }
    next = next_holder;
    return next ? next == &depth : has_paused;
}

/* False once the wait has lasted too long. */
static bool wait_until_free(int64_t began_ns) {
    for (int64_t waited_ns = real_time_ns() - began_ns; waited_ns < TIMEOUT_NS;) {
        unsigned turns_before = turns;
        nanosleep(&(struct timespec){0, POLL_NS}, NULL);
        waited_ns = real_time_ns() - began_ns;
        if (is_due(turns == turns_before, waited_ns) && !holder) {
            return true;
        }
    }
    return false;
}

static bool wait_and_seize(void) {
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    int64_t began_ns = real_time_ns();
    bool is_seized = false;
    for (bool is_free = true; is_free && !is_seized;) {
        /* The holder's call may need the display. */
        display_lock_suspend();
        is_free = wait_until_free(began_ns);
        display_lock_resume();
        is_seized = is_free && seize();
    }
    const int *this_thread = &depth;
    atomic_compare_exchange_strong(&next_holder, &this_thread, NULL);
    own_time_end(span);
    return is_seized;
}

bool capture_turn_take(bool waits) {
    if (depth > 0) {
        depth++;
        return true;
    }
    if (!waits) {
        return seize();
    }
    const int *last = last_holder;
    bool goes_on = !last || (last == &depth && (is_reserved || !next_holder));
    return (goes_on && seize()) || wait_and_seize();
}

void capture_turn_give(bool reserves) {
    assert(depth > 0);
    if (--depth == 0) {
        is_reserved = reserves;
        holder = NULL;
    }
}

bool capture_turn_is_mine(void) {
    return depth > 0;
}
