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

bool timers_agree(double query_ms, double finish_ms) {
    return query_ms > 0.75 * finish_ms && query_ms < 1.15 * finish_ms;
}

void timer_note_missed_work(struct timer_facts *facts) {
    facts->has_missed_work = true;
}

struct timer_choice {
    enum stamp_trust trust;
    enum log_culprit culprit;
    const char *reason;
};

static struct timer_choice by_driver(enum stamp_trust trust, const char *reason) {
    return (struct timer_choice){trust, LOG_DRIVER, reason};
}

static struct timer_choice choose(const struct timer_facts *facts, enum timer_kind setting) {
    if (setting == TIMER_FINISH) {
        return (struct timer_choice){STAMPS_NOWHERE, LOG_VHUD, "'finish' was asked for"};
    }
    if (!facts->has_queries) {
        return by_driver(STAMPS_NOWHERE, "it has no timestamp queries");
    }
    if (setting == TIMER_QUERY) {
        return (struct timer_choice){STAMPS_ANYWHERE, LOG_VHUD, "'query' was asked for"};
    }
    if (gl_current->quirks.has_false_timestamps) {
        return by_driver(STAMPS_NOWHERE, "they are known to be wrong");
    }
    if (facts->tried == STAMPS_ANYWHERE && gl_current->quirks.renders_in_tiles) {
        return by_driver(STAMPS_BETWEEN_PASSES, "its GPU renders in tiles");
    }
    if (facts->tried == STAMPS_ANYWHERE && facts->has_missed_work) {
        return by_driver(STAMPS_BETWEEN_PASSES, "a profile's parts missed the whole frame");
    }
    return by_driver(facts->tried, "the calibration showed so");
}

enum stamp_trust timer_trust(struct timer_facts *facts, enum timer_kind setting) {
    static const char *const places[] = {[STAMPS_NOWHERE] = "nowhere",
                                         [STAMPS_BETWEEN_PASSES] = "only between passes",
                                         [STAMPS_ANYWHERE] = "anywhere"};
    if (!facts->has_asked_driver) {
        facts->has_queries = timer_has_queries();
        facts->has_asked_driver = true;
    }
    struct timer_choice choice = choose(facts, setting);
    if (choice.trust != STAMPS_UNTRIED && choice.trust != facts->last_trust) {
        log_debug(choice.culprit, "the timestamps of context %u are trusted %s, because %s",
                  gl_current->number, places[choice.trust], choice.reason);
        facts->last_trust = choice.trust;
    }
    return choice.trust;
}
