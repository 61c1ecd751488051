#include "profiler/hitch/cause.h"

#include "base/number.h"
#include "base/real_time.h"

#include <string.h>

/* Of the frame's excess over a usual one. */
static const double min_share = 0.5;

static const enum hitch_cause causes[ACTIVITY_COUNT] = {
    [ACTIVITY_COMPILE] = CAUSE_SHADER,    [ACTIVITY_UPLOAD] = CAUSE_UPLOAD,
    [ACTIVITY_READBACK] = CAUSE_READBACK, [ACTIVITY_GPU_WAIT] = CAUSE_GPU,
    [ACTIVITY_PRESENT] = CAUSE_PRESENT,   [ACTIVITY_CODE] = CAUSE_CPU,
    [ACTIVITY_DRIVER] = CAUSE_CPU,        [ACTIVITY_KERNEL] = CAUSE_CPU,
    [ACTIVITY_SLEEP] = CAUSE_BLOCKED,     [ACTIVITY_THREAD_WAIT] = CAUSE_BLOCKED,
    [ACTIVITY_FILE] = CAUSE_BLOCKED,      [ACTIVITY_OTHER_WAIT] = CAUSE_BLOCKED,
    [ACTIVITY_PREEMPTED] = CAUSE_BLOCKED,
};

/*
 * A usual frame has only a total for the time outside the timed calls. An activity that is no
 * larger than that total may be all of the usual work, and a larger one is credited with its share
 * of the growth.
 */
static double find_excess_ms(const struct slow_frame *frame, enum activity activity) {
    double outside_ms = frame->outside_ms[activity];
    double timed_ms = frame->activity_ms[activity] - outside_ms;
    double usual_outside_ms = frame_spending_outside_ms(&frame->usual);
    double growth_ms = frame_spending_outside_ms(&frame->spent) - usual_outside_ms;
    double outside_excess_ms = outside_ms > usual_outside_ms ? CLAMP(growth_ms, 0, outside_ms) : 0;
    return MAX_OF(timed_ms - frame->usual.timed_ms[activity], 0) + outside_excess_ms;
}

/* The name that the activity's longest samples have; "" for none. */
static const char *find_call(const struct slow_frame *frame, enum activity activity) {
    const char *call = "";
    int64_t lead_ns = 0;
    ARRAY_FOR_EACH (sample, &frame->samples) {
        if (sample->activity == activity) {
            lead_ns += strcmp(sample->call, call) == 0 ? sample->ns : -sample->ns;
            call = lead_ns < 0 ? sample->call : call;
            lead_ns = lead_ns < 0 ? -lead_ns : lead_ns;
        }
    }
    return call;
}

static bool was_busy(const struct busy_summary *others, int64_t ns) {
    return others->watched_ns > 0 && 3 * ns >= others->watched_ns;
}

static void describe_compile(const struct slow_frame *frame, const char *call,
                             struct hitch *hitch) {
    const struct frame_spending *spent = &frame->spent;
    bool has_shaders = spent->new_shaders > 0;
    double count = has_shaders ? spent->new_shaders : spent->new_programs;
    if (count > 0) {
        text_format(hitch->text, sizeof hitch->text,
                    has_shaders ? "compiling %.0f shader%s" : "linking %.0f program%s", count,
                    count > 1 ? "s" : "");
    } else if (!*call || strstr(call, "Draw")) {
        text_format_more(hitch->text, sizeof hitch->text, " at a draw");
    }
}

static void add_transfer(struct hitch *hitch, double bytes, const char *call) {
    char amount[NUMBER_BYTES_SIZE];
    if (bytes > 0) {
        text_format_more(hitch->text, sizeof hitch->text, " %s",
                         number_format_bytes(amount, bytes));
    }
    if (*call) {
        text_format_more(hitch->text, sizeof hitch->text, " with %s", call);
    }
}

static void describe_thread_wait(const struct busy_summary *others, struct hitch *hitch) {
    if (was_busy(others, others->app_ns)) {
        text_format(hitch->text, sizeof hitch->text,
                    others->app_name[0] ? "waiting while the thread \"%s\" worked"
                                        : "waiting while another thread worked%s",
                    others->app_name);
    }
}

static void describe(const struct slow_frame *frame, struct hitch *hitch) {
    const char *call = find_call(frame, hitch->activity);
    text_format(hitch->text, sizeof hitch->text, "%s", activity_labels[hitch->activity]);
    switch (hitch->activity) {
    case ACTIVITY_COMPILE:
        describe_compile(frame, call, hitch);
        break;
    case ACTIVITY_UPLOAD:
        add_transfer(hitch, frame->spent.uploaded_bytes, call);
        break;
    case ACTIVITY_READBACK:
        add_transfer(hitch, frame->spent.read_bytes, call);
        break;
    case ACTIVITY_PRESENT:
        text_format_more(hitch->text, sizeof hitch->text, ", waiting for the GPU or the display");
        break;
    case ACTIVITY_THREAD_WAIT:
        describe_thread_wait(&frame->seen.others, hitch);
        break;
    case ACTIVITY_GPU_WAIT:
    case ACTIVITY_FILE:
    case ACTIVITY_OTHER_WAIT:
        text_format_more(hitch->text, sizeof hitch->text, *call ? " in %s" : "%s", call);
        break;
    default:
        break;
    }
}

/* A read-back of the usual size is slow only because it waits for what was drawn before it. */
static bool is_usual_readback(const struct slow_frame *frame, enum activity activity) {
    return activity == ACTIVITY_READBACK && frame->usual.read_bytes > 0 &&
           frame->spent.read_bytes <= 2 * frame->usual.read_bytes;
}

static bool may_hide_gpu_wait(enum activity activity) {
    return activity == ACTIVITY_PRESENT || activity == ACTIVITY_GPU_WAIT ||
           activity == ACTIVITY_DRIVER || activity == ACTIVITY_UPLOAD;
}

/* A wait inside the API is the fault of whatever worked meanwhile. */
static void blame_awaited(const struct slow_frame *frame, double gpu_excess_ms,
                          struct hitch *hitch) {
    const struct busy_summary *others = &frame->seen.others;
    double excess_ms = frame->spent.busy_ms - frame->usual.busy_ms;
    bool moves_more = hitch->activity == ACTIVITY_UPLOAD &&
                      frame->spent.uploaded_bytes > 2 * frame->usual.uploaded_bytes;
    bool is_wait = is_usual_readback(frame, hitch->activity);
    if (!is_wait && (!may_hide_gpu_wait(hitch->activity) || moves_more)) {
        return;
    }
    bool has_rendered =
        was_busy(others, others->renderer_ns) && ns_to_ms(others->watched_ns) >= excess_ms / 4;
    if (is_wait || has_rendered || gpu_excess_ms >= min_share * excess_ms) {
        const char *call = find_call(frame, hitch->activity);
        hitch->cause = CAUSE_GPU;
        text_format(hitch->text, sizeof hitch->text, *call ? "%s in %s" : "%s%s",
                    activity_labels[ACTIVITY_GPU_WAIT], call);
    } else if (was_busy(others, others->driver_ns) && frame->spent.new_programs > 0) {
        hitch->cause = CAUSE_SHADER;
        text_format(hitch->text, sizeof hitch->text,
                    "waiting while the driver's thread worked on new shaders");
    } else if (frame->preempted_in_wait_ms >= min_share * excess_ms) {
        *hitch = (struct hitch){CAUSE_BLOCKED, ACTIVITY_PREEMPTED, frame->preempted_in_wait_ms};
        text_format(hitch->text, sizeof hitch->text, "%s", activity_labels[ACTIVITY_PREEMPTED]);
    } else if (hitch->activity == ACTIVITY_PRESENT &&
               frame->spent.hud_ms - frame->usual.hud_ms >= min_share * excess_ms) {
        *hitch = (struct hitch){CAUSE_UNKNOWN};
        text_format(hitch->text, sizeof hitch->text,
                    "mostly in vhud's own work at the present, which may wait for the GPU");
    }
}

static enum activity find_largest(const double *ms) {
    enum activity largest = ACTIVITY_UNKNOWN + 1;
    for (enum activity activity = largest; activity < ACTIVITY_COUNT; activity++) {
        largest = ms[activity] > ms[largest] ? activity : largest;
    }
    return largest;
}

static struct hitch list_parts(const struct slow_frame *frame, double *excess_ms, double min_ms) {
    const size_t max_listed = 3;
    struct hitch hitch = {CAUSE_UNKNOWN, .text = "no single cause was seen"};
    for (size_t count = 0; count < max_listed; count++) {
        enum activity activity = find_largest(excess_ms);
        if (excess_ms[activity] < min_ms) {
            break;
        }
        text_format_more(hitch.text, sizeof hitch.text, "%s about %.0f ms %s", count ? "," : ";",
                         frame->activity_ms[activity], activity_labels[activity]);
        excess_ms[activity] = 0;
    }
    return hitch;
}

/*
 * On a busy machine, extra work also waits for a CPU. It is still the cause if it would have made a
 * hitch by itself. ACTIVITY_UNKNOWN if there is no such work.
 */
static enum activity find_stretched(const struct slow_frame *frame, const double *excess_ms,
                                    double preempted_ms) {
    const double max_stretch = 5;
    double own_ms[ACTIVITY_COUNT];
    memcpy(own_ms, excess_ms, sizeof own_ms);
    own_ms[ACTIVITY_PREEMPTED] = 0;
    own_ms[ACTIVITY_PRESENT] -= frame->preempted_in_wait_ms;
    own_ms[ACTIVITY_GPU_WAIT] -= frame->preempted_in_wait_ms;
    enum activity activity = find_largest(own_ms);
    double ms = own_ms[activity];
    double rest_ms = frame->spent.busy_ms - frame->usual.busy_ms - preempted_ms;
    bool is_hitch = ms > frame->usual.busy_ms && ms >= min_share * rest_ms &&
                    max_stretch * ms >= ms + preempted_ms;
    return is_hitch ? activity : ACTIVITY_UNKNOWN;
}

struct hitch cause_find(const struct slow_frame *frame, double gpu_excess_ms) {
    const double min_listed_share = 0.15;
    double frame_excess_ms = frame->spent.busy_ms - frame->usual.busy_ms;
    double preempted_ms = frame->activity_ms[ACTIVITY_PREEMPTED] + frame->preempted_in_wait_ms;
    double excess_ms[ACTIVITY_COUNT];
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        excess_ms[activity] = find_excess_ms(frame, activity);
    }
    enum activity activity = find_largest(excess_ms);
    bool is_clear = excess_ms[activity] >= min_share * frame_excess_ms;
    enum activity stretched = is_clear && activity != ACTIVITY_PREEMPTED
                                  ? ACTIVITY_UNKNOWN
                                  : find_stretched(frame, excess_ms, preempted_ms);
    if (!is_clear && !stretched) {
        return list_parts(frame, excess_ms, MAX_OF(min_listed_share * frame_excess_ms, 1));
    }
    activity = stretched ? stretched : activity;
    struct hitch hitch = {causes[activity], activity, frame->activity_ms[activity],
                          frame->outside_ms[activity] > frame->activity_ms[activity] / 20};
    describe(frame, &hitch);
    blame_awaited(frame, gpu_excess_ms, &hitch);
    if (stretched && hitch.activity == stretched && frame->activity_ms[ACTIVITY_PREEMPTED] >= 1) {
        text_format_more(hitch.text, sizeof hitch.text, " (plus %.0f ms %s)",
                         frame->activity_ms[ACTIVITY_PREEMPTED],
                         activity_labels[ACTIVITY_PREEMPTED]);
    }
    return hitch;
}
