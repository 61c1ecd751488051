#include "inject/gl/error_search.h"

#include "base/real_time.h"
#include "base/slow_path.h"

enum {
    MAX_FRAME_COST_NS = NS_PER_MS,
    RUN_TIME_PER_COST = 200,
    UNMEASURED_COST_NS = 100, /* of a call's way through the slow path */
    MAX_SAVED_UP_NS = RUN_TIME_PER_COST * MAX_FRAME_COST_NS,
};

static atomic_bool is_on;
static _Atomic int64_t frame_cost_ns;

/* Under the session's lock */
static bool had_errors;
static int64_t paid_until_ns;

static void set_on(bool is_wanted) {
    slow_path_change(atomic_exchange(&is_on, is_wanted), is_wanted);
}

void error_search_plan(bool may_search) {
    bool is_due = may_search && had_errors && real_time_ns() >= paid_until_ns;
    if (is_due || is_on) {
        set_on(is_due);
    }
}

void error_search_end_frame(bool has_errors) {
    had_errors = has_errors;
    if (frame_cost_ns) {
        int64_t earliest_ns = real_time_ns() - MAX_SAVED_UP_NS;
        paid_until_ns = paid_until_ns > earliest_ns ? paid_until_ns : earliest_ns;
        paid_until_ns += RUN_TIME_PER_COST * atomic_exchange(&frame_cost_ns, 0);
    }
}

bool error_search_is_on(void) {
    return is_on;
}

struct error_search_check error_search_begin_check(void) {
    struct own_span span = own_time_begin(DISTURBED_BY_AUDIT);
    return (struct error_search_check){span, time_account_ns(PART_DISTURBANCE)};
}

void error_search_end_check(struct error_search_check check) {
    own_time_end(check.span);
    int64_t ns = time_account_ns(PART_DISTURBANCE) - check.own_ns + UNMEASURED_COST_NS;
    if (atomic_fetch_add(&frame_cost_ns, ns) + ns > MAX_FRAME_COST_NS) {
        set_on(false);
    }
}
