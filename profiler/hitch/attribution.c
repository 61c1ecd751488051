#include "profiler/hitch/attribution.h"

#include "base/driver_library.h"
#include "base/number.h"
#include "base/real_time.h"
#include "profiler/hitch/perf_ring.h"

#include <stdlib.h>

struct attribution {
    struct slow_frame *frame;
    bool unwinds;
    struct mapping_list mappings;
    /* Outside the timed calls */
    double preempted_ms;
    double asleep_ms;
    double running_ms;
};

static int64_t overlap_ns(const struct stretch *first, const struct stretch *second) {
    return MAX_OF(
        MIN_OF(first->ended_ns, second->ended_ns) - MAX_OF(first->began_ns, second->began_ns), 0);
}

/* Whether it is one call, and not several with the app's code between them, or a hooked wait. */
static bool is_solid(const struct stretch *call) {
    return call->activity < ACTIVITY_SLEEP && !call->is_several;
}

/* Its stack has only a length until `addresses` has stopped growing. */
static void add_sample(struct slow_frame *frame, struct stretch stretch, const code_address *frames,
                       size_t depth) {
    struct stack_sample *sample = stretch.ns > 0 ? ARRAY_PUSH(&frame->samples) : NULL;
    if (!sample) {
        return;
    }
    *sample = (struct stack_sample){stretch.activity, stretch.call,
                                    frame->ended_ns - stretch.ended_ns + stretch.ns, stretch.ns};
    for (code_address *slot;
         sample->stack.count < depth && (slot = ARRAY_PUSH(&frame->addresses));) {
        *slot = frames[sample->stack.count++];
    }
}

static void point_at_stacks(struct slow_frame *frame) {
    size_t used = 0;
    ARRAY_FOR_EACH (sample, &frame->samples) {
        sample->stack.frames = sample->stack.count ? frame->addresses.items + used : NULL;
        used += sample->stack.count;
    }
}

static int64_t find_absent_ns(const struct slow_frame *frame, const struct stretch *within,
                              enum activity activity) {
    int64_t ns = 0;
    ARRAY_FOR_EACH (absence, &frame->seen.absences) {
        ns += absence->activity == activity ? overlap_ns(absence, within) : 0;
    }
    return ns;
}

/* A software renderer's threads take the CPU from a thread that waits for them. */
static bool may_wait_for_gpu(enum activity activity) {
    return activity == ACTIVITY_GPU_WAIT || activity == ACTIVITY_PRESENT;
}

/* The time for which a call was preempted is not the call's. */
static void add_call(struct attribution *work, const struct traced_call *call) {
    struct slow_frame *frame = work->frame;
    struct stretch stretch = call->stretch;
    code_address frames[UNWINDER_MAX_DEPTH];
    if (is_solid(&stretch)) {
        int64_t preempted_ns = find_absent_ns(frame, &stretch, ACTIVITY_PREEMPTED);
        work->preempted_ms -= ns_to_ms(preempted_ns);
        work->asleep_ms -= ns_to_ms(find_absent_ns(frame, &stretch, ACTIVITY_OTHER_WAIT));
        preempted_ns = MIN_OF(preempted_ns, stretch.ns);
        if (may_wait_for_gpu(stretch.activity)) {
            frame->preempted_in_wait_ms += ns_to_ms(preempted_ns);
            preempted_ns = 0;
        }
        stretch.ns -= preempted_ns;
        frame->activity_ms[stretch.activity] -= ns_to_ms(preempted_ns);
        frame->activity_ms[ACTIVITY_PREEMPTED] += ns_to_ms(preempted_ns);
    }
    mappings_translate(call->pcs, call->depth, stretch.ended_ns, frames);
    add_sample(frame, stretch, frames, stack_trim(frames, call->depth));
}

static const struct stretch *find_call_at(const struct slow_frame *frame, int64_t at_ns) {
    const struct stretch *found = NULL;
    ARRAY_FOR_EACH (call, &frame->calls) {
        bool holds = at_ns >= call->stretch.began_ns && at_ns <= call->stretch.ended_ns;
        found = holds && !(found && is_solid(found)) ? &call->stretch : found;
    }
    return found;
}

/* A stack that ends inside a compiler was too deep to reach the driver that called it. */
static enum activity refine(enum activity activity, const code_address *frames, size_t depth,
                            bool *is_in_driver) {
    bool is_in_compiler = false;
    bool ends_in_compiler = false;
    for (size_t i = 0; i < depth; i++) {
        const struct module *module = modules_get(code_address_module(frames[i]));
        if (module && module->kind != MODULE_RUNTIME) {
            ends_in_compiler = is_shader_compiler_library(module->path);
            is_in_compiler |= ends_in_compiler;
            *is_in_driver |= module->kind == MODULE_DRIVER;
        }
    }
    *is_in_driver |= ends_in_compiler;
    return !*is_in_driver ? activity : is_in_compiler ? ACTIVITY_COMPILE : ACTIVITY_DRIVER;
}

static bool is_on_cpu(const struct thread_snapshot *snapshot) {
    return snapshot->stretch.activity == ACTIVITY_CODE ||
           snapshot->stretch.activity == ACTIVITY_KERNEL;
}

static size_t unwind(struct attribution *work, const struct thread_snapshot *snapshot,
                     code_address *frames) {
    uintptr_t pcs[UNWINDER_MAX_DEPTH] = {(uintptr_t)snapshot->state.pc};
    size_t depth = 1;
    if (work->unwinds) {
        mappings_list(snapshot->stretch.began_ns, &work->mappings);
        depth = remote_unwinder_trace(&snapshot->state, &work->mappings, pcs);
    }
    mappings_translate(pcs, depth, snapshot->stretch.began_ns, frames);
    return depth;
}

/* Adds the CPU samples or the sleeps that no timed call accounts for. Returns their time. */
static double add_snapshots(struct attribution *work, bool wants_cpu) {
    struct slow_frame *frame = work->frame;
    double ms = 0;
    ARRAY_FOR_EACH (snapshot, &frame->seen.snapshots) {
        struct stretch stretch = snapshot->stretch;
        const struct stretch *call = find_call_at(frame, stretch.began_ns);
        if (is_on_cpu(snapshot) != wants_cpu || (call && is_solid(call))) {
            continue;
        }
        code_address frames[UNWINDER_MAX_DEPTH];
        size_t depth = unwind(work, snapshot, frames);
        bool is_in_driver = false;
        stretch.activity = refine(stretch.activity, frames, depth, &is_in_driver);
        if (call && call->activity < ACTIVITY_SLEEP &&
            (is_in_driver || code_address_kind(frames[0]) == MODULE_VHUD)) {
            continue;
        }
        size_t kept = stack_trim(frames, depth);
        bool lacks_caller = is_in_driver && kept == depth;
        stretch.call = is_in_driver ? "" : stretch.call;
        add_sample(frame, stretch, frames, lacks_caller ? 0 : kept);
        ms += ns_to_ms(stretch.ns);
    }
    return ms;
}

/* Scales the samples from `first` on, and adds one with no stack for the time that they leave. */
static void fit_samples(struct slow_frame *frame, size_t first, double scale, double rest_ms,
                        enum activity rest) {
    for (size_t i = first; i < frame->samples.count; i++) {
        struct stack_sample *sample = &frame->samples.items[i];
        sample->ns = (int64_t)((double)sample->ns * scale);
        frame->outside_ms[sample->activity] += ns_to_ms(sample->ns);
    }
    if (rest_ms > 0) {
        frame->outside_ms[rest] += rest_ms;
        add_sample(frame,
                   (struct stretch){rest, "", 0, frame->ended_ns, (int64_t)(rest_ms * NS_PER_MS)},
                   NULL, 0);
    }
}

/* A thread is first looked at once its frame is overdue, so its looks stand for more than they
 * span. */
static void add_sleeps(struct attribution *work) {
    const double max_scale = 8;
    size_t first = work->frame->samples.count;
    double seen_ms = add_snapshots(work, false);
    double ms = MIN_OF(work->asleep_ms, max_scale * seen_ms);
    /* Without context switches, a thread that was not seen asleep may have been preempted. */
    enum activity rest = work->frame->seen.has_switches ? ACTIVITY_OTHER_WAIT : ACTIVITY_UNKNOWN;
    fit_samples(work->frame, first, seen_ms > 0 ? ms / seen_ms : 0, work->asleep_ms - ms, rest);
}

static void add_cpu_time(struct attribution *work) {
    const double max_missed_ms = 2 * ns_to_ms(PERF_PERIOD_NS);
    const struct observations *seen = &work->frame->seen;
    size_t first = work->frame->samples.count;
    double seen_ms = add_snapshots(work, true);
    double ms =
        work->running_ms - seen_ms <= max_missed_ms && seen_ms > 0 ? work->running_ms : seen_ms;
    ms = seen->has_switches ? ms : MIN_OF(seen_ms, frame_spending_outside_ms(&work->frame->spent));
    bool misses_kernel =
        seen->has_switches && !seen->samples_kernel && work->running_ms > max_missed_ms;
    fit_samples(work->frame, first, seen_ms > 0 ? ms / seen_ms : 0, work->running_ms - ms,
                misses_kernel ? ACTIVITY_KERNEL : ACTIVITY_CODE);
}

/* Without context switches, the thread's CPU time gives a lower bound for each side. */
static void divide_outside(struct attribution *work) {
    const struct frame_spending *spent = &work->frame->spent;
    double outside_ms = frame_spending_outside_ms(spent);
    if (work->frame->seen.has_switches) {
        work->asleep_ms -= work->frame->idle_ms + spent->timed_ms[ACTIVITY_SLEEP] +
                           spent->timed_ms[ACTIVITY_THREAD_WAIT];
        work->preempted_ms = CLAMP(work->preempted_ms, 0, outside_ms);
        work->asleep_ms = CLAMP(work->asleep_ms, 0, outside_ms - work->preempted_ms);
        work->running_ms = outside_ms - work->preempted_ms - work->asleep_ms;
        /* A hypervisor can take the CPU away with no switch. */
        work->running_ms = spent->cpu_ms < work->running_ms ? spent->cpu_ms : work->running_ms;
        return;
    }
    double in_api_ms = 0;
    for (enum activity activity = ACTIVITY_COMPILE; activity <= ACTIVITY_PRESENT; activity++) {
        in_api_ms += spent->timed_ms[activity];
    }
    work->preempted_ms = 0;
    work->asleep_ms = number_or_zero(outside_ms - spent->cpu_ms);
    work->asleep_ms = MAX_OF(work->asleep_ms, 0);
    work->running_ms = CLAMP(number_or_zero(spent->cpu_ms - in_api_ms), 0, outside_ms);
}

static int compare_starts(const void *first, const void *second) {
    int64_t difference = ((const struct stack_sample *)second)->offset_ns -
                         ((const struct stack_sample *)first)->offset_ns;
    return (difference > 0) - (difference < 0);
}

/* A sample's place is approximate, so neighbours are pushed apart, and kept inside the frame. */
static void lay_out(struct slow_frame *frame) {
    struct stack_sample *samples = frame->samples.items;
    size_t count = frame->samples.count;
    if (count == 0) {
        return;
    }
    qsort(samples, count, sizeof *samples, compare_starts);
    int64_t free_ns = frame->ended_ns - frame->began_ns;
    for (size_t i = 0; i < count; i++) {
        samples[i].offset_ns = MIN_OF(samples[i].offset_ns, free_ns);
        free_ns = samples[i].offset_ns - samples[i].ns;
    }
    int64_t taken_ns = 0;
    for (size_t i = count; i-- > 0;) {
        samples[i].offset_ns = MAX_OF(samples[i].offset_ns, taken_ns + samples[i].ns);
        taken_ns = samples[i].offset_ns;
    }
}

void attribution_make_samples(struct slow_frame *frame) {
    const double min_unwound_ms = 2;
    struct stretch whole = {.began_ns = frame->began_ns, .ended_ns = frame->ended_ns};
    struct attribution work = {
        frame,
        /* That starts a process, which a hitch in the timed calls does not need. */
        .unwinds = !frame->is_hitch || frame_spending_outside_ms(&frame->spent) >= min_unwound_ms,
        .preempted_ms = ns_to_ms(find_absent_ns(frame, &whole, ACTIVITY_PREEMPTED)),
        .asleep_ms = ns_to_ms(find_absent_ns(frame, &whole, ACTIVITY_OTHER_WAIT)),
    };
    ARRAY_FOR_EACH (call, &frame->calls) {
        add_call(&work, call);
    }
    divide_outside(&work);
    add_sleeps(&work);
    add_cpu_time(&work);
    frame->outside_ms[ACTIVITY_PREEMPTED] = work.preempted_ms;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        frame->activity_ms[activity] +=
            frame->spent.timed_ms[activity] + frame->outside_ms[activity];
    }
    int64_t preempted_ns = (int64_t)(frame->activity_ms[ACTIVITY_PREEMPTED] * NS_PER_MS);
    add_sample(frame, (struct stretch){ACTIVITY_PREEMPTED, "", 0, frame->ended_ns, preempted_ns},
               NULL, 0);
    point_at_stacks(frame);
    lay_out(frame);
    ARRAY_FINISH(&work.mappings.all);
}
