#include "profiler/history.h"

#include <assert.h>

enum {
    PERIOD_MS = 500,
    COMPARED_MS = 2000,
    MAX_CARRIED_MS = 5000,
    /* After so many frames that each follow a pause, the app has no frame rate. */
    MAX_PAUSES_IN_A_ROW = 3,
    /* The first frame under other experiments compiles shaders and waits for the one before. */
    SETTLING_FRAMES = 1,
};

size_t history_count(const struct history *history) {
    return (size_t)MIN_OF(history->added, (uint64_t)HISTORY_FRAMES);
}

const struct sample *history_sample(const struct history *history, size_t age) {
    assert(age < HISTORY_FRAMES);
    return &history->samples[(history->added - 1 - age) % HISTORY_FRAMES];
}

double history_after_ms(const struct history *history, unsigned experiment_mask) {
    size_t run = 0;
    while (run < history_count(history) &&
           history_sample(history, run)->experiments == experiment_mask) {
        run++;
    }
    double times[HISTORY_FRAMES];
    size_t count = 0;
    double sum_ms = 0;
    for (size_t age = 0; age + SETTLING_FRAMES < run && sum_ms < COMPARED_MS; age++) {
        double busy_ms = history_sample(history, age)->values[COUNTER_BUSY_MS];
        if (number_known(busy_ms)) {
            times[count++] = busy_ms;
            sum_ms += busy_ms;
        }
    }
    return number_median(times, count);
}

double history_before_ms(const struct history *history) {
    double unaltered_ms = history_after_ms(history, 0);
    return number_known(unaltered_ms) || !history->has_baseline ? unaltered_ms
                                                                : history->baseline_ms;
}

void history_finish(struct history *history) {
    samples_finish(history->samples, HISTORY_FRAMES);
}

/* A sparse counter keeps its value for a while, unless the experiments change. */
static void carry_over(struct history *history, const struct sample *last, struct sample *next) {
    for (enum counter_id id = 0; id < sample_counter_count(last); id++) {
        if (id < BUILTIN_COUNTER_COUNT && !builtin_counters[id].is_sparse) {
            continue;
        }
        struct sample_value read = sample_read(last, id);
        if (!number_known(read.value) || !counter_get(id)->is_sparse) {
            continue;
        }
        if (!read.is_carried) {
            history->measured_at_ms[id] = history->elapsed_ms;
        }
        if (last->experiments == next->experiments &&
            history->elapsed_ms - history->measured_at_ms[id] < MAX_CARRIED_MS) {
            sample_carry(next, id, read.value);
        }
    }
}

void history_add(struct history *history, const struct tally *tally, unsigned experiment_mask) {
    const struct sample *last = history->added ? history_sample(history, 0) : NULL;
    if (last && last->experiments != experiment_mask) {
        history->baseline_ms = history_before_ms(history);
        history->has_baseline = true;
    }
    samples_reserve(history->samples, HISTORY_FRAMES);
    struct sample *sample = &history->samples[history->added++ % HISTORY_FRAMES];
    history->tally = *tally;
    sample_reset(sample, tally);
    sample->experiments = experiment_mask;
    if (last) {
        carry_over(history, last, sample);
    } else {
        history->spread = lows_spread(&history->lows);
    }
    for (enum counter_id id = 0; id < BUILTIN_COUNTER_COUNT; id++) {
        if (!last || sample->values[id] > 0) {
            history->raised_at_ms[id] = last ? history->elapsed_ms : UNKNOWN;
        }
    }
}

struct sample *history_newest(struct history *history) {
    assert(history->added > 0);
    return &history->samples[(history->added - 1) % HISTORY_FRAMES];
}

/* Only a frame whose calls were timed tells these apart. The others have just their sum. */
static const struct {
    enum frame_part part;
    enum counter_id counter;
} timed_parts[] = {
    {PART_APP, COUNTER_APP_MS},
    {PART_DRIVER, COUNTER_DRIVER_MS},
    {PART_BLOCKED, COUNTER_BLOCKED_MS},
};

static double sum_timed_parts(const struct frame_parts *parts) {
    double ms = 0;
    for (size_t i = 0; i < COUNT_OF(timed_parts); i++) {
        ms += parts->ms[timed_parts[i].part];
    }
    return ms;
}

/* Values that are carried over shrink to fit, so that the parts never exceed the frame. */
static void set_timed_parts(struct history *history, const struct frame_parts *parts) {
    struct sample *sample = history_newest(history);
    if (parts->is_timed) {
        history->timed_parts = *parts;
    }
    double scale = MIN_OF(sum_timed_parts(parts) / sum_timed_parts(&history->timed_parts), 1);
    for (size_t i = 0; i < COUNT_OF(timed_parts); i++) {
        enum counter_id id = timed_parts[i].counter;
        double ms = history->timed_parts.ms[timed_parts[i].part];
        if (parts->is_timed) {
            sample_set(sample, id, ms);
        } else if (sample->is_carried[id]) {
            sample_carry(sample, id, ms * scale);
        }
    }
}

/* Returns whether a period has closed. */
static bool add_to_period(struct history *history, const struct frame_duration *time) {
    if (lows_follows_pause(time->frame_ms, time->busy_ms)) {
        if (++history->pauses_in_a_row == MAX_PAUSES_IN_A_ROW) {
            history->open_period = (struct frame_time_sum){0};
            history->closed_period = history->open_period;
        }
        return false;
    }
    history->pauses_in_a_row = 0;
    history->open_period.ms += time->frame_ms;
    history->open_period.frames++;
    if (history->open_period.ms < PERIOD_MS) {
        return false;
    }
    history->closed_period = history->open_period;
    history->open_period = (struct frame_time_sum){0};
    return true;
}

void history_set_time(struct history *history, const struct frame_duration *time) {
    sample_set_times(history_newest(history), time);
    if (!number_known(time->frame_ms)) {
        return;
    }
    set_timed_parts(history, &time->parts);
    history->elapsed_ms += time->frame_ms;
    lows_add(&history->lows, time->frame_ms, time->busy_ms);
    /* It costs next to nothing while the frames are few, or far between. */
    if (add_to_period(history, time) || history->lows.added <= 100 || history->pauses_in_a_row) {
        history->spread = lows_spread(&history->lows);
    }
}

double history_frame_ms(const struct history *history) {
    struct frame_time_sum period =
        history->closed_period.frames ? history->closed_period : history->open_period;
    return period.frames ? period.ms / (double)period.frames : UNKNOWN;
}

double history_idle_share(const struct history *history) {
    double span_ms = 0;
    double busy_ms = 0;
    for (size_t age = 0; age < history_count(history) && span_ms < COMPARED_MS; age++) {
        const double *values = history_sample(history, age)->values;
        if (number_known(values[COUNTER_FRAME_MS])) {
            span_ms += values[COUNTER_FRAME_MS];
            busy_ms += values[COUNTER_BUSY_MS];
        }
    }
    return span_ms > 0 ? 1 - busy_ms / span_ms : UNKNOWN;
}

bool history_is_idling(const struct history *history) {
    const double min_share = 0.1;
    return history_idle_share(history) >= min_share;
}

bool history_has_pauses(const struct history *history) {
    for (size_t age = 0; age < history_count(history); age++) {
        const double *values = history_sample(history, age)->values;
        if (lows_follows_pause(values[COUNTER_FRAME_MS], values[COUNTER_BUSY_MS])) {
            return true;
        }
    }
    return history_is_idling(history);
}

double history_mean(const struct history *history, enum counter_id id) {
    double sum = 0;
    double span_ms = 0;
    size_t count = 0;
    for (size_t age = 0; age < history_count(history) && span_ms < PERIOD_MS; age++) {
        const struct sample *sample = history_sample(history, age);
        double value = sample_get(sample, id);
        if (number_known(sample->values[COUNTER_FRAME_MS])) {
            span_ms +=
                lows_paced_ms(sample->values[COUNTER_FRAME_MS], sample->values[COUNTER_BUSY_MS]);
            sum += number_known(value) ? value : 0;
            count += number_known(value);
        }
    }
    return count ? sum / (double)count : UNKNOWN;
}

double history_ms_since_raised(const struct history *history, enum counter_id id) {
    assert(id < BUILTIN_COUNTER_COUNT);
    return history->elapsed_ms - history->raised_at_ms[id];
}
