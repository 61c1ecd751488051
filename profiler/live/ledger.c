#include "profiler/live/ledger.h"

#include "base/number.h"

static double take(double *from_ms, double ms) {
    ms = CLAMP(ms, 0, MAX_OF(*from_ms, 0));
    *from_ms -= ms;
    return ms;
}

static double mean(const struct ledger *ledger, enum watched what) {
    return ledger->evidence->watch.mean[what];
}

bool ledger_gpu_takes(const struct ledger *ledger, double share) {
    return ledger->gpu_ms >= share * mean(ledger, WATCHED_BUSY);
}

static void find_gpu_shares(struct ledger *ledger) {
    const struct gpu_work *gpu = &ledger->evidence->gpu;
    double *shares = ledger->shares_ms;
    for (enum cost cost = 0; cost < COST_COMMANDS; cost++) {
        shares[cost] = number_or_zero(gpu->totals.parts[cost].ms);
    }
    shares[COST_COMMANDS] = number_or_zero(gpu->totals.parts[TOTAL_COMMANDS].ms) +
                            number_or_zero(gpu->totals.parts[TOTAL_DRIVER].ms);
    shares[COST_GPU] = number_or_zero(gpu->totals.parts[TOTAL_UNATTRIBUTED].ms);
    if (gpu->includes_calls) {
        take(&shares[COST_COMMANDS], mean(ledger, WATCHED_DRIVER) - mean(ledger, WATCHED_UPLOADS));
        take(&shares[COST_TRANSFER], mean(ledger, WATCHED_UPLOADS));
    }
    for (enum cost cost = 0; cost < GPU_COST_COUNT; cost++) {
        ledger->gpu_ms += shares[cost];
    }
}

static void divide_time_outside_api(struct ledger *ledger) {
    const double busy_workers = 0.85;
    const struct caps *caps = &ledger->evidence->caps;
    double *ms = ledger->ms;
    double workers_ms = caps->waits_for_workers ? mean(ledger, WATCHED_WORKERS) : 0;
    double paced_ms = take(&ms[COST_BLOCKED], caps->paced_ms);
    paced_ms += take(&ms[COST_APP], caps->paced_ms - paced_ms);
    /* A wait for anything that works alongside shrinks too, when the frame comes later. */
    if (ledger_gpu_takes(ledger, SATURATED_GPU) && !caps->is_pace_exact) {
        ms[COST_WAITS] += paced_ms;
    } else if (workers_ms > busy_workers * mean(ledger, WATCHED_BUSY) && !caps->is_pace_exact) {
        ms[COST_WORKERS] = paced_ms;
    } else {
        ms[COST_LIMITER] = paced_ms;
    }
    ms[COST_WORKERS] += take(&ms[COST_BLOCKED], workers_ms - ms[COST_WORKERS]);
}

/*
 * How much of the calls' time may be the GPU's. A software renderer shades vertices and copies
 * images inside them. Any other driver spins there only once the GPU has fallen behind.
 */
static double find_gpu_time_in_calls(const struct ledger *ledger) {
    const struct evidence *evidence = ledger->evidence;
    if (evidence->gpu.includes_calls) {
        double excess_ms = ledger->ms[COST_CALLS] - evidence->gpu.totals.parts[TOTAL_DRIVER].ms;
        return MAX_OF(number_or_zero(excess_ms), 0);
    }
    double excess_ms = mean(ledger, WATCHED_DRIVER) - evidence->watch.least[WATCHED_DRIVER];
    return ledger_gpu_takes(ledger, BUSY_GPU) ? excess_ms : 0;
}

/* Beside the app, the GPU's work takes longer than alone, most of all where they share the CPU. */
static double find_explicable_ms(const struct ledger *ledger) {
    const struct evidence *evidence = ledger->evidence;
    if (!number_known(evidence->gpu.totals.whole.ms)) {
        return evidence->caps.has_vsync ? 0 : ledger->ms[COST_WAITS];
    }
    double slowdown = evidence->gpu.includes_calls ? 1.5 : 1.15;
    return (evidence->caps.has_vsync ? 1 : slowdown) * ledger->gpu_ms;
}

/* While a software renderer's threads keep the app's from the CPU, the app waits for the GPU. */
static void divide_crowded_time(struct ledger *ledger, double explicable_ms) {
    double *ms = ledger->ms;
    double work_ms = mean(ledger, WATCHED_APP) + mean(ledger, WATCHED_DRIVER);
    double share = work_ms > 0 ? mean(ledger, WATCHED_CROWDED) / work_ms : 0;
    double app_ms = MIN_OF(share * mean(ledger, WATCHED_APP), ledger->gpu_ms - ledger->waited_ms);
    ledger->waited_ms += take(&ms[COST_APP], app_ms);
    double calls_ms = MIN_OF(share * mean(ledger, WATCHED_DRIVER), find_gpu_time_in_calls(ledger));
    ledger->waited_ms += take(&ms[COST_CALLS], MIN_OF(calls_ms, explicable_ms - ledger->waited_ms));
}

static void divide_time_in_api(struct ledger *ledger) {
    const struct caps *caps = &ledger->evidence->caps;
    double *ms = ledger->ms;
    const double *shares = ledger->shares_ms;
    double explicable_ms = find_explicable_ms(ledger);
    double left_ms = explicable_ms;
    double calls_ms = find_gpu_time_in_calls(ledger);
    if (ledger->evidence->gpu.includes_calls && !ledger_gpu_takes(ledger, BUSY_GPU)) {
        calls_ms = MIN_OF(calls_ms, shares[COST_VERTEX] + shares[COST_TRANSFER]);
    }
    calls_ms = take(&left_ms, calls_ms);
    ledger->waited_ms = take(&ms[COST_CALLS], calls_ms);
    ledger->waited_ms += take(&ms[COST_UPLOADS], calls_ms - ledger->waited_ms);

    if (caps->knows_present || caps->has_vsync) {
        ms[COST_WAITS] += take(&ms[COST_PRESENT], ms[COST_PRESENT] - caps->present_ms);
    }
    ledger->waited_ms += take(&ms[COST_WAITS], take(&left_ms, ms[COST_WAITS]));
    if (!caps->knows_present) {
        ledger->waited_ms += take(&ms[COST_PRESENT], left_ms);
    }
    if (ledger->evidence->gpu.includes_calls) {
        divide_crowded_time(ledger, explicable_ms);
    }
    /* Some drivers wait for the display in a frame's first call. */
    if (caps->has_vsync) {
        ms[COST_VSYNC] = take(&ms[COST_WAITS], ms[COST_WAITS]);
    }
}

void ledger_spread_over_gpu(const struct ledger *ledger, double ms, double *costs_ms) {
    for (enum cost cost = 0; cost < GPU_COST_COUNT; cost++) {
        costs_ms[cost] = ledger->gpu_ms > 0 ? ms * ledger->shares_ms[cost] / ledger->gpu_ms
                                            : (cost == COST_GPU) * ms;
    }
}

struct ledger ledger_fill(const struct evidence *evidence) {
    const double *means = evidence->watch.mean;
    struct ledger ledger = {
        evidence,
        .ms[COST_UPLOADS] = means[WATCHED_UPLOADS],
        .ms[COST_CALLS] = means[WATCHED_DRIVER] - means[WATCHED_UPLOADS],
        .ms[COST_PRESENT] = means[WATCHED_PRESENT],
        .ms[COST_APP] = means[WATCHED_APP],
        .ms[COST_BLOCKED] = means[WATCHED_BLOCKED],
        .ms[COST_WAITS] = means[WATCHED_GPU_WAIT],
        .ms[COST_HUD] = means[WATCHED_HUD],
        .ms[COST_IDLE] = means[WATCHED_IDLE],
    };
    find_gpu_shares(&ledger);
    divide_time_outside_api(&ledger);
    divide_time_in_api(&ledger);
    ledger_spread_over_gpu(&ledger, ledger.waited_ms, ledger.ms);
    return ledger;
}
