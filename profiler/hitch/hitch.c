#include "profiler/hitch/hitch.h"

#include "base/id_map.h"
#include "base/number.h"
#include "base/real_time.h"

#include <string.h>

const char *const hitch_cause_names[CAUSE_COUNT] = {
    "unknown", "shader", "upload", "readback", "cpu", "blocked", "gpu", "present",
};

const char *const activity_names[ACTIVITY_COUNT] = {
    "unknown", "compile", "upload", "readback",    "gpu_wait", "present",    "code",
    "driver",  "kernel",  "sleep",  "thread_wait", "file",     "other_wait", "preempted",
};

const char *const activity_labels[ACTIVITY_COUNT] = {
    [ACTIVITY_UNKNOWN] = "unexplained",
    [ACTIVITY_COMPILE] = "compiling shaders",
    [ACTIVITY_UPLOAD] = "uploading",
    [ACTIVITY_READBACK] = "reading back",
    [ACTIVITY_GPU_WAIT] = "waiting for the GPU",
    [ACTIVITY_PRESENT] = "in the present",
    [ACTIVITY_CODE] = "running code",
    [ACTIVITY_DRIVER] = "in the driver",
    [ACTIVITY_KERNEL] = "in the kernel",
    [ACTIVITY_SLEEP] = "sleeping",
    [ACTIVITY_THREAD_WAIT] = "waiting for a lock or another thread",
    [ACTIVITY_FILE] = "waiting for file I/O",
    [ACTIVITY_OTHER_WAIT] = "blocked",
    [ACTIVITY_PREEMPTED] = "waiting for a free CPU",
};

bool hitch_is_located_by(const struct hitch *hitch, const struct stack_sample *sample) {
    return sample->activity == hitch->activity && hitch->activity != ACTIVITY_UNKNOWN;
}

void hitch_request_symbols(const struct hitch *hitch, struct stack_samples samples) {
    for (size_t i = 0; i < samples.count; i++) {
        if (hitch_is_located_by(hitch, &samples.items[i])) {
            symbols_request(&samples.items[i].stack);
        }
    }
}

/* Without a name, only equal addresses are known to lie in one function. */
static uint64_t function_key(const struct call_site *site) {
    const char *name = site->symbol.function;
    return name ? id_hash(code_address_module(site->address), name, strlen(name)) : site->address;
}

enum {
    MAX_SHARES = 2048
};

/* The time that a function or a line has in the samples. */
struct share {
    uint64_t key;
    int64_t ns;         /* 0 for a free slot */
    size_t last_sample; /* from 1, so that a recursive function counts once */
    double depth_sum;   /* of its distances from the innermost site, weighted by time */
};

/* A table on the stack, so that the HUD allocates nothing. NULL where it is crowded. */
static struct share *find_share(struct share *shares, uint64_t key) {
    const size_t max_probes = 64;
    uint64_t hash = id_hash(0, &key, sizeof key);
    for (size_t probe = 0; probe < max_probes; probe++) {
        struct share *share = &shares[(hash + probe) % MAX_SHARES];
        if (share->key == key || !share->ns) {
            share->key = key;
            return share;
        }
    }
    return NULL;
}

static void add_shares(struct share *shares, const struct call_stack *resolved, size_t number,
                       int64_t ns) {
    for (size_t depth = 0; depth < resolved->count; depth++) {
        const struct call_site *site = &resolved->sites[depth];
        struct share *share =
            call_site_is_runtime(site) ? NULL : find_share(shares, function_key(site));
        if (share && share->last_sample != number) {
            share->last_sample = number;
            share->ns += ns;
            share->depth_sum += (double)depth * (double)ns;
        }
    }
}

/*
 * Of the functions that hold enough of the time, the innermost. Samples may have lost their outer
 * frames, so they are compared by the functions that they hold, and not by their paths.
 */
static bool find_function(const struct share *shares, int64_t min_ns, uint64_t *key) {
    double least_depth = -1;
    for (const struct share *share = shares; share < shares + MAX_SHARES; share++) {
        if (share->ns < min_ns) {
            continue;
        }
        double depth = share->depth_sum / (double)share->ns;
        if (least_depth < 0 || depth < least_depth) {
            least_depth = depth;
            *key = share->key;
        }
    }
    return least_depth >= 0;
}

/* Drops what lies inside the function. False if the stack does not hold it. */
static bool cut_at_function(struct call_stack *resolved, uint64_t key) {
    for (size_t depth = 0; depth < resolved->count; depth++) {
        if (function_key(&resolved->sites[depth]) == key) {
            resolved->count -= depth;
            memmove(resolved->sites, resolved->sites + depth,
                    resolved->count * sizeof *resolved->sites);
            return true;
        }
    }
    return false;
}

static uint64_t line_key(const struct call_stack *resolved) {
    const struct call_site *site = resolved->sites;
    uint64_t key = site->symbol.line ? site->symbol.line : site->address;
    for (site++; site < resolved->sites + resolved->count; site++) {
        key = id_hash(key, &site->address, sizeof site->address);
    }
    return key;
}

/* The line of the function, with its callers, that has the most time. */
static void find_line(const struct hitch *hitch, struct stack_samples samples, uint64_t key,
                      struct call_stack *found) {
    struct share lines[MAX_SHARES] = {0};
    struct call_stack resolved;
    int64_t most_ns = 0;
    for (size_t i = 0; i < samples.count; i++) {
        const struct stack_sample *sample = &samples.items[i];
        call_stack_resolve(&resolved, hitch_is_located_by(hitch, sample) ? &sample->stack : NULL);
        struct share *line =
            cut_at_function(&resolved, key) ? find_share(lines, line_key(&resolved)) : NULL;
        if (line && (line->ns += sample->ns) > most_ns) {
            most_ns = line->ns;
            *found = resolved;
        }
    }
}

static void locate(const struct hitch *hitch, struct stack_samples samples,
                   struct call_stack *found) {
    const double min_share = 0.6;
    const double min_sampled_ms = 7; /* one or two samples may have hit the usual work */
    struct share shares[MAX_SHARES] = {0};
    struct call_stack resolved;
    for (size_t i = 0; i < samples.count; i++) {
        if (hitch_is_located_by(hitch, &samples.items[i])) {
            call_stack_resolve(&resolved, &samples.items[i].stack);
            add_shares(shares, &resolved, i + 1, samples.items[i].ns);
        }
    }
    uint64_t key = 0;
    found->count = 0;
    double min_ms = MAX_OF(min_share * hitch->ms, hitch->cause == CAUSE_CPU ? min_sampled_ms : 0);
    if (find_function(shares, MAX_OF((int64_t)(min_ms * NS_PER_MS), 1), &key)) {
        find_line(hitch, samples, key, found);
    }
}

static void add_ms(char *text, size_t size, double ms) {
    text_format_more(text, size, ms < 9.95 ? "%.1f ms" : "%.0f ms", ms);
}

/* An address says little, so the nearest caller that has a name follows it. */
static void add_place(char *text, size_t size, const struct call_stack *stack) {
    const struct call_site *site = call_stack_main_site(stack);
    if (!site) {
        return;
    }
    text_format_more(text, size, ", in %s", call_site_describe(site).text);
    for (const struct call_site *caller = site + 1;
         !site->symbol.function && caller < stack->sites + stack->count; caller++) {
        if (caller->symbol.function && !call_site_is_runtime(caller)) {
            text_format_more(text, size, " under %s", call_site_name(caller).text);
            return;
        }
    }
}

void hitch_explain(const struct hitch *hitch, struct stack_samples samples, double busy_ms,
                   struct hitch_explanation *explanation) {
    char *text = explanation->sentence;
    size_t size = sizeof explanation->sentence;
    text[0] = '\0';
    explanation->stack.count = 0;
    add_ms(text, size, busy_ms);
    if (hitch->cause == CAUSE_UNKNOWN) {
        text_format_more(text, size, ": %s",
                         hitch->text[0] ? hitch->text : "no cause was recorded");
        return;
    }
    text_format_more(text, size, hitch->is_estimate ? ": about " : ": ");
    add_ms(text, size, MIN_OF(hitch->ms, busy_ms));
    text_format_more(text, size, " %s", hitch->text);
    locate(hitch, samples, &explanation->stack);
    add_place(text, size, &explanation->stack);
}
