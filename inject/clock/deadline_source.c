#include "inject/clock/deadline_source.h"

#include "base/array.h"
#include "base/number.h"
#include "base/symbol.h"

#include <stdlib.h>

enum {
    /* How much longer than ever before a wait may be, and how much shorter after a slow frame. */
    SLACK_NS = 2 * NS_PER_MS,
    LATENESS_NS = 250 * NS_PER_MS,
    /*
     * With nothing known of a call site, a deadline from a timestamp is taken to be a frame away.
     */
    FRAME_NS = 20 * NS_PER_MS,
    SLOW_FRAME_NS = 50 * NS_PER_MS,
    /* From this lag on, a timeout that spans it stands out from a frame's. */
    FAR_LAG_NS = 100 * NS_PER_MS,
    SURE_SCORE = 3,
    MAX_SCORE = 16,
};

/* A call site in the app's code that waits. */
struct site {
    const void *caller;
    int64_t deadline_ns;
    int64_t step_ns; /* from the deadline before that */
    int64_t longest_ns;
    uint8_t score; /* rises with each deadline that can only be the kernel's */
    bool is_known;
    bool was_kernels;
};

/* A handler that interrupts an update can only spoil a guess. */
static THREAD_LOCAL struct {
    struct site sites[8];
    int64_t readings_ns[4];
    uint8_t next_site;
    uint8_t next_reading;
    uint8_t new_readings; /* since the last wait */
} thread;

static atomic_bool is_learning;

void deadline_source_start_learning(void) {
    atomic_store_explicit(&is_learning, true, memory_order_relaxed);
}

bool deadline_source_is_learning(void) {
    return atomic_load_explicit(&is_learning, memory_order_relaxed);
}

void deadline_source_note_reading(int64_t app_ns) {
    thread.readings_ns[thread.next_reading++ % COUNT_OF(thread.readings_ns)] = app_ns;
    thread.new_readings = MIN_OF(thread.new_readings + 1U, COUNT_OF(thread.readings_ns));
}

static struct site *find_site(const void *caller) {
    for (size_t i = 0; i < COUNT_OF(thread.sites); i++) {
        if (thread.sites[i].caller == caller) {
            return &thread.sites[i];
        }
    }
    struct site *site = &thread.sites[thread.next_site++ % COUNT_OF(thread.sites)];
    *site = (struct site){caller};
    return site;
}

static void learn_length(struct site *site, int64_t length_ns) {
    const int fading = 8;
    if (!site->is_known || length_ns > site->longest_ns) {
        site->longest_ns = MAX_OF(length_ns, 0);
    } else if (length_ns > 0 && site->longest_ns - length_ns > LATENESS_NS) {
        site->longest_ns -= (site->longest_ns - length_ns) / fading;
    }
    site->is_known = true;
}

/* Whole milliseconds, or one period of a whole frequency. Floating point may be a little off. */
static bool is_round(int64_t ns) {
    const int64_t error_ns = 2;
    if (ns < -error_ns) {
        return false;
    }
    int64_t hertz = ns > NS_PER_MS ? (NS_PER_SECOND + ns / 2) / ns : 0;
    return (ns + error_ns) % NS_PER_MS <= 2 * error_ns ||
           (hertz && llabs(NS_PER_SECOND / hertz - ns) <= error_ns);
}

static bool follows_reading(int64_t deadline_ns) {
    for (size_t i = 0; i < COUNT_OF(thread.readings_ns); i++) {
        if (thread.readings_ns[i] && is_round(deadline_ns - thread.readings_ns[i])) {
            return true;
        }
    }
    return false;
}

/* One reading in a thousand passes by chance, so only the new ones are tried. */
static bool follows_reading_in_us(int64_t deadline_ns) {
    for (size_t age = 1; age <= thread.new_readings; age++) {
        int64_t reading_ns =
            thread.readings_ns[(thread.next_reading - age) % COUNT_OF(thread.readings_ns)];
        int64_t fraction_ns = reading_ns % NS_PER_US;
        bool keeps_fraction = fraction_ns && deadline_ns % NS_PER_US == fraction_ns;
        if (keeps_fraction || is_round(deadline_ns - (reading_ns - fraction_ns))) {
            return true;
        }
    }
    return false;
}

enum source {
    SOURCE_APP,
    SOURCE_KERNEL,
    SOURCE_DOUBTFUL, /* taken as the app's, but it must not become the usual length */
};

static bool is_usual(const struct site *site, int64_t length_ns, int64_t slack_ns) {
    return length_ns >= site->longest_ns - LATENESS_NS && length_ns <= site->longest_ns + slack_ns;
}

/* Either sign can appear by chance. */
static bool seems_own(const struct site *site, int64_t deadline_ns) {
    int64_t step_ns = deadline_ns - site->deadline_ns;
    bool keeps_step = step_ns <= LATENESS_NS && llabs(step_ns - site->step_ns) <= NS_PER_US;
    return !site->was_kernels && (keeps_step || follows_reading_in_us(deadline_ns));
}

static enum source classify_deadline(struct site *site, int64_t deadline_ns,
                                     const struct clock_reading *now) {
    int64_t app_length_ns = deadline_ns - now->app_ns;
    int64_t real_length_ns = deadline_ns - now->real_ns;
    bool is_sure = site->score >= SURE_SCORE;
    if (deadline_ns == site->deadline_ns) {
        /* An app that looks at its clock and then waits again was woken too soon. */
        bool stays = site->was_kernels && (is_sure || real_length_ns > 0 || !thread.new_readings);
        return stays ? SOURCE_KERNEL : SOURCE_DOUBTFUL;
    }
    if (follows_reading(deadline_ns)) {
        return SOURCE_APP;
    }
    /* The further apart the two clocks are, the less likely is a match by chance. */
    int64_t slack_ns = CLAMP(llabs(now->real_ns - now->app_ns) / 2, SLACK_NS, SLOW_FRAME_NS);
    bool may_be_past = is_sure || app_length_ns > LATENESS_NS;
    bool fits_app = is_usual(site, app_length_ns, SLACK_NS);
    bool fits_kernel =
        is_usual(site, real_length_ns, slack_ns) && (real_length_ns > 0 || may_be_past);
    if (!site->is_known) {
        fits_app = llabs(app_length_ns) <= FRAME_NS;
        fits_kernel =
            real_length_ns > (may_be_past ? -FRAME_NS : 0) && real_length_ns <= SLOW_FRAME_NS;
    }
    if (seems_own(site, deadline_ns)) {
        return fits_kernel && !fits_app ? SOURCE_DOUBTFUL : SOURCE_APP;
    }
    if (fits_app != fits_kernel) {
        site->score = fits_kernel ? MIN_OF(site->score + 1, MAX_SCORE) : 0;
        return fits_kernel ? SOURCE_KERNEL : SOURCE_APP;
    }
    site->score -= site->score > 0;
    if (is_sure && real_length_ns <= site->longest_ns + SLOW_FRAME_NS) {
        return SOURCE_KERNEL;
    }
    return !fits_app && is_usual(site, real_length_ns, LATENESS_NS) ? SOURCE_DOUBTFUL : SOURCE_APP;
}

bool deadline_source_is_kernel(const void *caller, int64_t deadline_ns,
                               const struct clock_reading *now) {
    struct site *site = find_site(caller);
    enum source source =
        now->app_ns == now->real_ns ? SOURCE_APP : classify_deadline(site, deadline_ns, now);
    site->was_kernels = source == SOURCE_KERNEL;
    if (source != SOURCE_DOUBTFUL) {
        learn_length(site, deadline_ns - (site->was_kernels ? now->real_ns : now->app_ns));
    }
    site->step_ns = deadline_ns - site->deadline_ns;
    site->deadline_ns = deadline_ns;
    thread.new_readings = 0;
    return site->was_kernels;
}

/* Any timeout can be the app's own choice, so this asks for more than a deadline needs. */
static enum source classify_length(const struct site *site, int64_t length_ns, int64_t lag_ns) {
    int64_t rest_ns = length_ns - lag_ns;
    bool is_sure = site->score >= SURE_SCORE;
    bool is_far = site->is_known && lag_ns >= MAX_OF(FAR_LAG_NS, 4 * site->longest_ns);
    int64_t min_ns =
        is_far ? -MIN_OF(is_sure ? LATENESS_NS : FRAME_NS, lag_ns / 2) : site->longest_ns / 2;
    int64_t max_ns = site->longest_ns + (is_far || !site->is_known ? SLOW_FRAME_NS : SLACK_NS);
    bool may_span = site->longest_ns <= SLOW_FRAME_NS || is_far;
    if (!may_span || rest_ns > max_ns) {
        return SOURCE_APP;
    }
    if (lag_ns < (site->is_known ? FRAME_NS : FAR_LAG_NS) || rest_ns < min_ns) {
        /* Once a length that holds the lag is the usual one, the lag is never seen again. */
        bool may_hold_lag =
            site->is_known && lag_ns > 0 && thread.new_readings && rest_ns > -FRAME_NS;
        return may_hold_lag ? SOURCE_DOUBTFUL : SOURCE_APP;
    }
    bool looks_chosen = length_ns % (is_far ? 10 * NS_PER_MS : NS_PER_MS) == 0;
    return thread.new_readings && (is_sure || !looks_chosen) ? SOURCE_KERNEL : SOURCE_DOUBTFUL;
}

bool deadline_source_spans_lag(const void *caller, int64_t length_ns, int64_t lag_ns) {
    struct site *site = find_site(caller);
    enum source source = classify_length(site, length_ns, lag_ns);
    bool spans_lag = source == SOURCE_KERNEL;
    site->score = spans_lag ? MIN_OF(site->score + 1, MAX_SCORE) : 0;
    if (source != SOURCE_DOUBTFUL) {
        learn_length(site, spans_lag ? length_ns - lag_ns : length_ns);
    }
    thread.new_readings = 0;
    return spans_lag;
}
