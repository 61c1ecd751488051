#include "profiler/gl/timing/timer_choice.h"

#include "base/log.h"
#include "gl/context.h"
#include "gl/guard.h"

bool timer_has_queries(void) {
    GLint bits = 0;
    if (gl_has(GL_FEATURE_TIMER)) {
        struct gl_guard guard = gl_guard_begin();
        GL_BY_FEATURE(TIMER, GetQueryiv)(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
        gl_guard_end(guard);
    }
    return bits > 0;
}

void timer_note_calibration(struct timer_facts *facts, double query_ms, double finish_ms) {
    facts->is_calibrated = true;
    facts->queries_agree = query_ms > 0.75 * finish_ms && query_ms < 1.15 * finish_ms;
}

struct timer_choice {
    enum timer_kind kind;
    enum log_culprit culprit;
    const char *reason;
};

static struct timer_choice prefer(const struct timer_facts *facts, enum timer_kind setting) {
    if (setting != TIMER_AUTO) {
        return (struct timer_choice){setting, LOG_VHUD, "it was asked for"};
    }
    if (gl_current->quirks.has_false_timestamps) {
        return (struct timer_choice){TIMER_FINISH, LOG_DRIVER,
                                     "its timestamps are known to be wrong"};
    }
    if (facts->is_calibrated && facts->queries_agree) {
        return (struct timer_choice){TIMER_QUERY, LOG_DRIVER, "queries passed the calibration"};
    }
    if (facts->is_calibrated) {
        return (struct timer_choice){TIMER_FINISH, LOG_DRIVER, "queries failed the calibration"};
    }
    return (struct timer_choice){TIMER_QUERY, LOG_DRIVER, "its timestamps have no known fault"};
}

enum timer_kind timer_choose(struct timer_facts *facts, enum timer_kind setting) {
    struct timer_choice choice = prefer(facts, setting);
    if (choice.kind == TIMER_QUERY && !facts->has_asked_driver) {
        facts->has_queries = timer_has_queries();
        facts->has_asked_driver = true;
    }
    if (choice.kind == TIMER_QUERY && !facts->has_queries) {
        choice = (struct timer_choice){TIMER_FINISH, LOG_DRIVER, "it has no timestamp queries"};
    }
    if (choice.kind != facts->last_choice) {
        log_debug(choice.culprit, "context %u uses the timer '%s', because %s", gl_current->number,
                  choices_name(&timer_choices, choice.kind), choice.reason);
        facts->last_choice = choice.kind;
    }
    return choice.kind;
}
