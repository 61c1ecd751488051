#include "inject/clock/timers.h"

#include "base/array.h"
#include "base/file.h"
#include "base/fork.h"
#include "base/number.h"
#include "inject/clock/waits.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

/* From linux/timerfd.h, which cannot be included beside libc's headers. */
#define TFD_IOC_SET_TICKS _IOW('T', 0, uint64_t)

enum {
    MAX_TIMERS = 1024,
    UNKNOWN_CLOCK = INT32_MAX,
    DRAIN_TIMEOUT_MS = 200,
};

enum slot_state {
    SLOT_FREE,
    SLOT_CLAIMED,
    SLOT_USED,
};

/* What the app last asked of a timer. */
struct arming {
    const struct timer_ops *ops;
    const void *caller;
    enum wait_kind kind;
    int flags;
    int64_t deadline_ns;
    bool is_long;
    bool is_paused;
    struct timer_value left; /* while it is paused */
    int64_t due_ns;          /* in real time, while it is deferred until the grace period ends */
};

struct app_timer {
    _Atomic(enum slot_state) state;
    _Atomic(enum timer_family) family;
    _Atomic intptr_t id;
    clockid_t clock;
    struct arming arming;
};

static struct app_timer timers[MAX_TIMERS];
static atomic_size_t timer_count;

/* The app's calls only add to this count, and take no lock, unless `needs_lock` is set. */
static atomic_int unlocked_calls;
static atomic_bool needs_lock;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_paused;
static atomic_bool has_deferred;

struct entry {
    bool is_locked;
    sigset_t mask;
};

/* A child has only the descriptors, and those stay the parent's to pause and to resume. */
static void reset_after_fork(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    unlocked_calls = 0;
    needs_lock = false;
    is_paused = false;
    for (size_t i = 0; i < timer_count; i++) {
        timers[i].arming = (struct arming){0};
        if (timers[i].family != TIMER_FAMILY_DESCRIPTOR) {
            timers[i].state = SLOT_FREE;
        }
    }
}

/* With signals blocked, since a handler may set a timer too. */
static void take_lock(struct entry *entry) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &entry->mask);
    pthread_mutex_lock(&lock);
    entry->is_locked = true;
}

static void enter(struct entry *entry) {
    fork_add_hook_reset(reset_after_fork);
    entry->is_locked = false;
    unlocked_calls++;
    if (needs_lock) {
        unlocked_calls--;
        take_lock(entry);
    }
}

/* The wait has a limit, since a handler may have left one of the calls by longjmp. */
static void enter_exclusively(struct entry *entry) {
    fork_add_hook_reset(reset_after_fork);
    bool was_exclusive = atomic_exchange(&needs_lock, true);
    for (int ms = 0; !was_exclusive && unlocked_calls > 0 && ms < DRAIN_TIMEOUT_MS; ms++) {
        poll(NULL, 0, 1);
    }
    take_lock(entry);
}

static void leave(const struct entry *entry) {
    if (entry->is_locked) {
        pthread_mutex_unlock(&lock);
        pthread_sigmask(SIG_SETMASK, &entry->mask, NULL);
    } else {
        unlocked_calls--;
    }
}

static struct app_timer *find(enum timer_family family, intptr_t id) {
    for (size_t i = 0; i < timer_count; i++) {
        if (timers[i].state == SLOT_USED && timers[i].family == family && timers[i].id == id) {
            return &timers[i];
        }
    }
    return NULL;
}

/* A closed descriptor keeps its slot until its number is a timer's again. */
static struct app_timer *find_or_add(enum timer_family family, intptr_t id) {
    struct app_timer *timer = find(family, id);
    for (size_t i = 0; !timer && i < MAX_TIMERS; i++) {
        enum slot_state expected = SLOT_FREE;
        if (!atomic_compare_exchange_strong(&timers[i].state, &expected, SLOT_CLAIMED)) {
            continue;
        }
        timer = &timers[i];
        timer->family = family;
        timer->id = id;
        timer->clock = UNKNOWN_CLOCK;
        timer->arming = (struct arming){0};
        timer->state = SLOT_USED;
        size_t count = timer_count;
        while (count <= i && !atomic_compare_exchange_weak(&timer_count, &count, i + 1)) {
        }
    }
    return timer;
}

void timers_note_created(enum timer_family family, intptr_t id, clockid_t clock) {
    struct entry entry;
    enter(&entry);
    struct app_timer *timer = find_or_add(family, id);
    if (timer) {
        timer->clock = clock == CLOCK_REALTIME_ALARM   ? CLOCK_REALTIME
                       : clock == CLOCK_BOOTTIME_ALARM ? CLOCK_BOOTTIME
                                                       : clock;
        timer->arming = (struct arming){0};
    }
    leave(&entry);
}

void timers_forget(enum timer_family family, intptr_t id) {
    struct entry entry;
    enter(&entry);
    struct app_timer *timer = find(family, id);
    if (timer) {
        timer->state = SLOT_FREE;
    }
    leave(&entry);
}

/* For a descriptor that was duplicated or inherited, the deadline says which clock it is on. */
static clockid_t guess_clock(int64_t deadline_ns) {
    const int64_t thirty_years_ns = NS_PER_SECOND * 3600 * 24 * 365 * 30;
    return deadline_ns > thirty_years_ns ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

/* What the app should see in place of the kernel's `value`. */
static void correct(const struct app_timer *timer, struct timer_value *value) {
    if (!timer || !value || !virtual_time_is_active()) {
        return;
    }
    const struct arming *arming = &timer->arming;
    if (arming->is_paused) {
        *value = arming->left;
    }
    if (arming->kind == WAIT_UNTIL_APP_TIME && value->first_ns &&
        virtual_time_alters_clock(timer->clock) && virtual_time_is_apps_code(arming->caller)) {
        int64_t left_ns = arming->deadline_ns - virtual_time_read_steady_ns(timer->clock);
        value->first_ns = left_ns > 0 ? left_ns : value->first_ns;
    }
}

static int64_t real_deadline_ns(int64_t app_ns, const struct clock_reading *now) {
    return CLAMP(now->real_ns + virtual_time_real_span_ns(now, app_ns - now->app_ns), 1, NEVER_NS);
}

/* A short timer that fires once is like a short sleep, unless it is set by the app's clock. */
static bool stops_in_freeze(const struct arming *arming, struct timer_value left) {
    return arming->kind != WAIT_UNTOUCHED && left.first_ns > 0 && left.first_ns < NEVER_NS / 2 &&
           (arming->is_long || left.interval_ns || arming->kind == WAIT_UNTIL_APP_TIME);
}

/* Fills in `arming`, and returns what to give the kernel. */
static struct timer_value plan(const struct timer_request *request, clockid_t clock,
                               struct arming *arming) {
    struct timer_value value = request->value;
    struct timer_value left = value;
    *arming = (struct arming){request->ops, request->caller, .flags = request->flags};
    if (request->flags & TIMER_ABSTIME) {
        struct clock_reading now = {0};
        arming->kind = wait_classify_deadline(clock, value.first_ns, request->caller, &now);
        arming->deadline_ns = value.first_ns;
        left.first_ns -= arming->kind == WAIT_UNTIL_APP_TIME ? now.app_ns : now.real_ns;
        if (arming->kind == WAIT_UNTIL_APP_TIME) {
            value.first_ns = real_deadline_ns(value.first_ns, &now);
        }
    } else if (virtual_time_knows_clock(clock) && virtual_time_applies_to(request->caller)) {
        arming->kind = WAIT_FOR_LENGTH;
    }
    arming->is_long = MAX_OF(left.first_ns, left.interval_ns) > SHORT_WAIT_NS;
    arming->is_paused = is_paused && stops_in_freeze(arming, left);
    arming->left = left;
    return arming->is_paused ? (struct timer_value){0} : value;
}

int timers_set(const struct timer_request *request, struct timer_value *old) {
    struct entry entry;
    enter(&entry);
    struct app_timer *timer = find(request->ops->family, request->id);
    clockid_t clock = timer ? timer->clock : UNKNOWN_CLOCK;
    clockid_t likely_clock = clock == UNKNOWN_CLOCK ? guess_clock(request->value.first_ns) : clock;
    struct arming arming;
    struct timer_value value = plan(request, likely_clock, &arming);
    int result = request->set(request->id, request->flags, value, old);
    if (result == 0 || errno == ECANCELED) {
        correct(timer, old);
        timer = timer ? timer : find_or_add(request->ops->family, request->id);
        if (timer) {
            timer->clock = (request->flags & TIMER_ABSTIME) ? likely_clock : clock;
            timer->arming = arming;
        } else if (arming.is_paused) {
            request->ops->set(request->id, 0, arming.left, NULL);
        }
    }
    leave(&entry);
    return result;
}

int timers_get(const struct timer_ops *ops, intptr_t id, struct timer_value *value) {
    struct entry entry;
    enter(&entry);
    int result = ops->get(id, value);
    if (result == 0) {
        correct(find(ops->family, id), value);
    }
    leave(&entry);
    return result;
}

static uint64_t unread_ticks(const struct app_timer *timer) {
    static const char label[] = "ticks:";
    char text[256];
    if (timer->family != TIMER_FAMILY_DESCRIPTOR) {
        return 0;
    }
    text_format(text, sizeof text, "/proc/self/fdinfo/%d", (int)timer->id);
    const char *found = file_read_start(text, text, sizeof text) ? strstr(text, label) : NULL;
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

/* Setting a descriptor's timer drops the expirations that the app has yet to read. */
static bool rearm(const struct app_timer *timer, int flags, struct timer_value value,
                  struct timer_value *old) {
    uint64_t ticks = unread_ticks(timer);
    bool is_set = timer->arming.ops->set(timer->id, flags, value, old) == 0;
    if (is_set && ticks) {
        ioctl((int)timer->id, TFD_IOC_SET_TICKS, &ticks);
    }
    return is_set;
}

static bool is_deferred(const struct arming *arming) {
    return arming->due_ns && real_time_ns() < virtual_time_grace_end_ns;
}

static void pause_timer(struct app_timer *timer) {
    struct arming *arming = &timer->arming;
    struct timer_value left;
    if (arming->kind == WAIT_UNTIL_APP_TIME && !virtual_time_alters_clock(timer->clock)) {
        arming->kind = WAIT_UNTIL_REAL_TIME;
    }
    if (arming->kind == WAIT_UNTOUCHED || !virtual_time_is_apps_code(arming->caller) ||
        arming->ops->get(timer->id, &left) != 0 || !stops_in_freeze(arming, left) ||
        !rearm(timer, 0, (struct timer_value){0}, &left)) {
        return;
    }
    /* It has just fired. Only a descriptor's expiration is lost by that. */
    if (!left.first_ns && timer->family != TIMER_FAMILY_DESCRIPTOR) {
        return;
    }
    if (is_deferred(arming)) {
        left.first_ns = MIN_OF(left.first_ns, arming->due_ns - real_time_ns());
    }
    left.first_ns = MAX_OF(left.first_ns, 1);
    if (arming->kind != WAIT_FOR_LENGTH) {
        struct clock_reading now = virtual_time_read(timer->clock);
        int64_t now_ns = arming->kind == WAIT_UNTIL_APP_TIME ? now.app_ns : now.real_ns;
        if (arming->deadline_ns <= now_ns) {
            arming->deadline_ns = now_ns + left.first_ns;
        }
        left.first_ns = arming->deadline_ns - now_ns;
    }
    arming->left = left;
    arming->is_paused = true;
}

/* A deadline on a true clock holds, unless the freeze has passed it. */
static int64_t real_left_ns(const struct arming *arming, const struct clock_reading *now) {
    if (arming->kind == WAIT_UNTIL_APP_TIME) {
        return virtual_time_real_span_ns(now, arming->deadline_ns - now->app_ns);
    }
    int64_t left_ns = arming->deadline_ns - now->real_ns;
    int64_t interval_ns = arming->left.interval_ns;
    if (arming->kind == WAIT_FOR_LENGTH || (left_ns <= 0 && !interval_ns)) {
        return arming->left.first_ns;
    }
    return left_ns > 0 ? left_ns : interval_ns + left_ns % interval_ns;
}

static void resume_timer(struct app_timer *timer) {
    struct arming *arming = &timer->arming;
    if (!arming->is_paused) {
        return;
    }
    bool is_absolute = arming->kind != WAIT_FOR_LENGTH;
    struct clock_reading now =
        is_absolute ? virtual_time_read(timer->clock) : (struct clock_reading){0};
    int64_t left_ns = MAX_OF(real_left_ns(arming, &now), 1);
    int64_t now_ns = real_time_ns();
    int64_t grace_ns = virtual_time_grace_end_ns - now_ns;
    /* One that repeats often would lose ticks, and cannot be a watchdog's only warning. */
    bool repeats_often = arming->left.interval_ns && arming->left.interval_ns < grace_ns;
    arming->due_ns = 0;
    if (arming->is_long && !repeats_often && left_ns < grace_ns) {
        arming->due_ns = now_ns + left_ns;
        left_ns = grace_ns;
        has_deferred = true;
    }
    rearm(timer, arming->flags,
          (struct timer_value){now.real_ns + left_ns, arming->left.interval_ns}, NULL);
    arming->is_paused = false;
}

static void end_timers_grace(struct app_timer *timer) {
    struct arming *arming = &timer->arming;
    struct timer_value value;
    if (is_deferred(arming) && arming->ops->get(timer->id, &value) == 0 && value.first_ns) {
        value.first_ns = MAX_OF(arming->due_ns - real_time_ns(), 1);
        value.first_ns += arming->kind == WAIT_FOR_LENGTH ? 0 : real_time_read_ns(timer->clock);
        rearm(timer, arming->flags, value, NULL);
    }
    arming->due_ns = 0;
}

static void change_all(void (*change)(struct app_timer *timer), bool leaves_paused) {
    struct entry entry;
    enter_exclusively(&entry);
    for (size_t i = 0; i < timer_count; i++) {
        if (timers[i].state == SLOT_USED) {
            change(&timers[i]);
        }
    }
    is_paused = leaves_paused;
    needs_lock = leaves_paused;
    leave(&entry);
}

void timers_pause(void) {
    if (!is_paused) {
        change_all(pause_timer, true);
    }
}

void timers_resume(void) {
    change_all(resume_timer, false);
}

void timers_end_grace(void) {
    if (atomic_exchange(&has_deferred, false)) {
        change_all(end_timers_grace, false);
    }
}
