#include "inject/input/display_lock.h"

#include "base/array.h"
#include "base/log.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/symbol.h"
#include "base/thread.h"
#include "inject/clock/waits.h"

#include <assert.h>
#include <pthread.h>
#include <unistd.h>

enum {
    MAX_HELD_DISPLAYS = 4,
    MAX_BUSY_DISPLAYS = 16,
    /* Either side of an exclusion may hold something else that the other needs. */
    TIMEOUT_MS = 250,
    PAUSE_US = 50,
    /* A longer pause is a stall of the whole process, which says nothing of the other side. */
    MAX_COUNTED_PAUSE_MS = 5,
};

struct hold {
    struct display_lock of;
    int depth;
    int suspensions;
};

/* What all threads are doing with one display. */
struct use {
    const void *display;
    bool is_held;
    bool is_overdue; /* an exclusion has timed out waiting for this hold */
    int suspensions;
    int exclusions;
    uint64_t latest_exclusion; /* a serial, from 1 */
};

static THREAD_LOCAL struct hold holds[MAX_HELD_DISPLAYS];
static THREAD_LOCAL bool has_session_lock;
static THREAD_LOCAL int exclusions;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t resumed = PTHREAD_COND_INITIALIZER;
static atomic_bool is_used;
static uint64_t exclusions_so_far;
static struct use uses[MAX_BUSY_DISPLAYS];

/* This thread's hold of the display, or else a free slot, or else NULL. */
static struct hold *find_hold(const void *display) {
    struct hold *found = NULL;
    for (struct hold *hold = holds; hold < holds + COUNT_OF(holds); hold++) {
        if (hold->depth ? hold->of.display == display : !found) {
            found = hold;
        }
    }
    return found;
}

/* Displays beyond the table's size share its last row. */
static struct use *find_use(const void *display) {
    assert(thread_mutex_is_locked(&lock));
    struct use *idle = NULL;
    for (struct use *use = uses; use < uses + COUNT_OF(uses); use++) {
        if (use->display == display) {
            return use;
        }
        if (!idle && !use->is_held && !use->suspensions && !use->exclusions) {
            idle = use;
        }
    }
    if (!idle) {
        return &uses[COUNT_OF(uses) - 1];
    }
    *idle = (struct use){display};
    return idle;
}

static struct use *lock_use(const void *display) {
    pthread_mutex_lock(&lock);
    return find_use(display);
}

/* Sleeps briefly with the lock released. False, at once, when the wait has timed out. */
static bool sleep_unless_timed_out(int64_t *waited_ns) {
    assert(thread_mutex_is_locked(&lock));
    if (*waited_ns >= TIMEOUT_MS * NS_PER_MS) {
        return false;
    }
    pthread_mutex_unlock(&lock);
    int64_t began_ns = real_time_ns();
    usleep(PAUSE_US);
    int64_t slept_ns = real_time_ns() - began_ns;
    *waited_ns += MIN_OF(slept_ns, MAX_COUNTED_PAUSE_MS * NS_PER_MS);
    pthread_mutex_lock(&lock);
    return true;
}

static void note_released(struct use *use) {
    use->is_held = false;
    use->is_overdue = false;
}

/* A suspension may last for a whole freeze, and this thread may hold another display. */
static void wait_until_resumed(const void *display) {
    display_lock_suspend();
    pthread_mutex_lock(&lock);
    while (find_use(display)->suspensions) {
        pthread_cond_wait(&resumed, &lock);
    }
    pthread_mutex_unlock(&lock);
    display_lock_resume();
}

/* 0 when only this thread excludes others, if any does. */
static uint64_t others_exclusion(const struct use *use) {
    return use->exclusions > exclusions ? use->latest_exclusion : 0;
}

/* Returns the exclusion that has outlasted the wait, or 0. A new one begins the wait anew. */
static uint64_t wait_until_admitted(const void *display) {
    uint64_t awaited = others_exclusion(lock_use(display));
    int64_t waited_ns = 0;
    while (awaited && sleep_unless_timed_out(&waited_ns)) {
        uint64_t latest = others_exclusion(find_use(display));
        waited_ns = latest == awaited ? waited_ns : 0;
        awaited = latest;
    }
    pthread_mutex_unlock(&lock);
    return awaited;
}

/*
 * A thread's first lock of the display. A thread that resumes does not wait for its own suspension.
 */
static void enter(struct display_lock wanted, bool waits_for_suspensions) {
    for (uint64_t ignored = 0;; ignored = wait_until_admitted(wanted.display)) {
        wanted.lock(wanted.display);
        struct use *use = lock_use(wanted.display);
        bool is_suspended = waits_for_suspensions && use->suspensions;
        uint64_t exclusion = others_exclusion(use);
        if (!is_suspended && (!exclusion || exclusion == ignored)) {
            use->is_held = true;
            pthread_mutex_unlock(&lock);
            return;
        }
        pthread_mutex_unlock(&lock);
        wanted.unlock(wanted.display);
        if (is_suspended) {
            wait_until_resumed(wanted.display);
        }
    }
}

void display_lock_take(struct display_lock wanted) {
    is_used = true;
    struct hold *hold = find_hold(wanted.display);
    if (hold && !hold->depth) {
        enter(wanted, !has_session_lock && !exclusions);
        /* The freeze loop needs the display, so a freeze must not prolong its holder's sleeps. */
        wait_exempt_thread(1);
    } else {
        wanted.lock(wanted.display);
    }
    if (hold) {
        hold->of = wanted;
        hold->depth++;
    }
}

static void end_hold(struct hold *hold) {
    hold->depth = 0;
    note_released(lock_use(hold->of.display));
    pthread_mutex_unlock(&lock);
    wait_exempt_thread(-1);
}

/* Xlib ignores an unlock that has no lock, so this does too. */
void display_lock_release(struct display_lock held) {
    struct hold *hold = find_hold(held.display);
    if (hold && hold->depth && --hold->depth == 0) {
        end_hold(hold);
    }
    held.unlock(held.display);
}

bool display_lock_is_used(void) {
    return is_used;
}

void display_lock_forget(const struct _XDisplay *display) {
    struct hold *hold = find_hold(display);
    if (hold && hold->depth) {
        end_hold(hold);
    }
}

static void suspend(struct hold *hold) {
    if (hold->suspensions++) {
        return;
    }
    struct use *use = lock_use(hold->of.display);
    use->suspensions++;
    note_released(use);
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < hold->depth; i++) {
        hold->of.unlock(hold->of.display);
    }
}

static void resume(struct hold *hold) {
    if (--hold->suspensions) {
        return;
    }
    enter(hold->of, false);
    for (int i = 1; i < hold->depth; i++) {
        hold->of.lock(hold->of.display);
    }
    lock_use(hold->of.display)->suspensions--;
    pthread_cond_broadcast(&resumed);
    pthread_mutex_unlock(&lock);
}

static void for_each_hold(void (*act)(struct hold *hold)) {
    for (struct hold *hold = holds; hold < holds + COUNT_OF(holds); hold++) {
        if (hold->depth) {
            act(hold);
        }
    }
}

void display_lock_suspend(void) {
    for_each_hold(suspend);
}

void display_lock_resume(void) {
    for_each_hold(resume);
}

void display_lock_note_session_lock(bool is_held) {
    has_session_lock = is_held;
}

bool display_lock_exclude(const struct _XDisplay *display) {
    display_lock_suspend();
    exclusions++;
    struct use *use = lock_use(display);
    use->exclusions++;
    use->latest_exclusion = ++exclusions_so_far;
    int64_t waited_ns = 0;
    while (use->is_held && !use->is_overdue) {
        use->is_overdue = !sleep_unless_timed_out(&waited_ns);
    }
    bool is_free = !use->is_held;
    pthread_mutex_unlock(&lock);
    if (!is_free) {
        log_debug(LOG_APP, "a thread has held XLockDisplay for over %d ms", TIMEOUT_MS);
    }
    return is_free;
}

void display_lock_admit(const struct _XDisplay *display) {
    assert(exclusions > 0);
    lock_use(display)->exclusions--;
    pthread_mutex_unlock(&lock);
    exclusions--;
    display_lock_resume();
}
