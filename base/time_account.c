#include "base/time_account.h"

#include "base/driver_threads.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "base/symbol.h"

#include <errno.h>
#include <sys/resource.h>

enum {
    /* A shorter stretch holds no sleep to speak of, so the system calls are spent on the others. */
    LONG_STRETCH_NS = 50 * NS_PER_US,
    LONG_OWN_STRETCH_NS = 250 * NS_PER_US,
};

struct cpu_reading {
    int64_t at_ns;
    int64_t thread_ns;
    int64_t driver_threads_ns;
    long sleeps;
};

static THREAD_LOCAL struct {
    struct time_totals totals;
    enum frame_part part;
    enum account_detail detail;
    struct cpu_reading reading; /* at the end of the last long stretch */
    int64_t hud_off_cpu_ns;     /* of the last stretch, if it was the HUD's */
    struct own_stretch own[ACCOUNT_OWN_STRETCHES];
    size_t own_count;
} account;

static struct cpu_reading read_cpu(int64_t now_ns) {
    int app_errno = errno;
    struct rusage usage = {0};
    if (account.detail == ACCOUNT_SLEEPS) {
        getrusage(RUSAGE_THREAD, &usage);
    }
    struct cpu_reading reading = {now_ns, real_time_read_ns(CLOCK_THREAD_CPUTIME_ID),
                                  driver_threads_helper_ns(), usage.ru_nvcsw};
    errno = app_errno;
    return reading;
}

static void move(enum frame_part to, int64_t ns) {
    account.totals.ns[account.part] -= ns;
    account.totals.ns[to] += ns;
}

/* Finds what the thread waited for, if it was off the CPU in the stretch that has just ended. */
static void assign_sleep(int64_t length_ns) {
    struct cpu_reading before = account.reading;
    struct cpu_reading now = read_cpu(account.totals.at_ns);
    account.reading = now;
    int64_t off_ns =
        CLAMP(now.at_ns - before.at_ns - (now.thread_ns - before.thread_ns), 0, length_ns);
    /* A thread that never gave the CPU up was only waiting in the run queue. */
    int64_t asleep_ns = now.sleeps != before.sleeps ? off_ns : 0;
    int64_t helped_ns = MAX_OF(now.driver_threads_ns - before.driver_threads_ns, 0);
    switch (account.part) {
    case PART_APP:
        move(PART_BLOCKED, asleep_ns);
        break;
    case PART_DRIVER:
        move(PART_GPU_WAIT, MAX_OF(asleep_ns - helped_ns, 0));
        break;
    case PART_GPU_WAIT:
    case PART_PRESENT:
        move(PART_DRIVER, MIN_OF(helped_ns, length_ns));
        break;
    case PART_HUD:
        move(PART_DRIVER, MIN_OF(helped_ns, off_ns));
        account.hud_off_cpu_ns = MAX_OF(off_ns - helped_ns, 0);
        break;
    case PART_DISTURBANCE:
        account.totals.disturbance_cpu_ns += length_ns - off_ns;
        break;
    default:
        break;
    }
}

static bool reads_cpu(void) {
    return account.detail >= ACCOUNT_CPU_CLOCKS && !sandbox_is_on();
}

/* Returns how much of it stays in its part. */
static int64_t end_stretch(void) {
    struct time_totals *totals = &account.totals;
    int64_t now_ns = real_time_ns();
    int64_t length_ns = totals->at_ns ? now_ns - totals->at_ns : 0;
    totals->at_ns = now_ns;
    int64_t before_ns = totals->ns[account.part];
    totals->ns[account.part] += length_ns;
    totals->stretches[account.part]++;
    account.hud_off_cpu_ns = 0;
    if (length_ns >= LONG_OWN_STRETCH_NS && account.part >= PART_COUNT) {
        account.own[account.own_count++ % ACCOUNT_OWN_STRETCHES] =
            (struct own_stretch){now_ns - length_ns, now_ns};
    }
    if (length_ns >= LONG_STRETCH_NS && reads_cpu()) {
        assign_sleep(length_ns);
    }
    return totals->ns[account.part] - before_ns;
}

enum frame_part time_account_enter(enum frame_part part) {
    enum frame_part before = account.part;
    end_stretch();
    account.part = part;
    return before;
}

void time_account_split(enum frame_part part, enum frame_part other, int64_t ns) {
    int64_t length_ns = end_stretch();
    move(other, CLAMP(ns, 0, length_ns));
    account.part = part;
}

void time_account_yield_to(enum frame_part wait) {
    end_stretch();
    move(wait, account.hud_off_cpu_ns);
}

enum frame_part time_account_part(void) {
    return account.part;
}

int64_t time_account_ns(enum frame_part part) {
    return account.totals.ns[part];
}

struct own_stretch time_account_own_stretch(size_t index) {
    return account.own[index];
}

void time_account_set_detail(enum account_detail detail) {
    if (account.detail == detail) {
        return;
    }
    end_stretch();
    account.detail = detail;
    if (reads_cpu()) {
        account.reading = read_cpu(account.totals.at_ns);
    }
}

enum account_detail time_account_detail(void) {
    return account.detail;
}

struct time_totals time_account_read(void) {
    static _Atomic uint64_t threads;
    if (!account.totals.thread) {
        account.totals.thread = ++threads;
    }
    end_stretch();
    return account.totals;
}
