#include "cli/recording/machine.h"

#include "base/number.h"

#include <assert.h>
#include <string.h>

static const struct {
    const char *key;
    const char *label;
} traits[] = {
    {"app", "app"},
    {"gpu", "gpu"},
    {"driver", "driver"},
    {"cpu", "cpu"},
    {"cores", "number of cores"},
    {"governor", "governor"},
    {"size", "size"},
    {"mode", "mode"},
};

static_assert(COUNT_OF(traits) < MACHINE_MAX_WARNINGS, "one more is for the load");

/* Each poll gives the load since the one before, and they come at even times. */
static double whole_load(const struct recording *recording) {
    const struct column *load = recording_column(recording, "cpu_load_percent");
    double sum = 0;
    double polls = 0;
    for (size_t i = recording_first_counted(recording); load && i < load->filled; i++) {
        sum += number_or_zero(load->values[i]);
        polls += number_known(load->values[i]);
    }
    return polls > 0 ? sum / polls : UNKNOWN;
}

double machine_other_load(const struct recording *recording) {
    const struct column *load = recording_column(recording, "cpu_load_percent");
    const struct column *cpu_ms = recording_column(recording, "process_cpu_ms");
    const struct column *frame_ms = recording_column(recording, "frame_ms");
    double cpu_sum_ms = 0;
    double wall_sum_ms = 0;
    for (size_t i = recording_first_counted(recording); load && i < load->filled; i++) {
        if (number_known(column_value(cpu_ms, i) + column_value(frame_ms, i))) {
            cpu_sum_ms += column_value(cpu_ms, i);
            wall_sum_ms += column_value(frame_ms, i);
        }
    }
    uint64_t cores = 0;
    if (!text_parse_count(recording_system(recording, "cores"), &cores) || cores == 0 ||
        wall_sum_ms <= 0) {
        return UNKNOWN;
    }
    double others = whole_load(recording) - 100 * cpu_sum_ms / wall_sum_ms / (double)cores;
    return others < 0 ? 0 : others;
}

struct run_load {
    double percent;
    const char *path;
};

static void compare_trait(const struct runs *sides, size_t trait,
                          struct machine_warnings *warnings) {
    const char *first = "";
    const struct recording *run;
    for (size_t i = 0; (run = runs_at(sides, i)); i++) {
        const char *value = recording_system(run, traits[trait].key);
        if (*first && *value && strcmp(first, value) != 0) {
            error_format(&warnings->items[warnings->count++],
                         "The %s differs: '%.200s' and '%.200s'", traits[trait].label, first,
                         value);
            return;
        }
        first = *first ? first : value;
    }
}

/* False unless two runs have such a load. `whose` is followed by a percentage. */
static bool compare_loads(const struct runs *sides, double (*find_load)(const struct recording *),
                          const char *whose, struct machine_warnings *warnings) {
    /* On a full machine a few points are much of what is left for the app. */
    const double min_share_of_rest = 0.1;
    const double min_points = 3;
    struct run_load least = {UNKNOWN, ""};
    struct run_load most = least;
    size_t known = 0;
    const struct recording *run;
    for (size_t i = 0; (run = runs_at(sides, i)); i++) {
        struct run_load load = {find_load(run), run->path};
        if (number_known(load.percent)) {
            least = known == 0 || load.percent < least.percent ? load : least;
            most = known == 0 || load.percent > most.percent ? load : most;
            known++;
        }
    }
    if (most.percent - least.percent >=
        MAX_OF(min_share_of_rest * (100 - least.percent), min_points)) {
        error_format(&warnings->items[warnings->count++],
                     "The machine's load differs: %s %.0f%% of the CPU in '%.200s' and %.0f%% in "
                     "'%.200s'",
                     whose, least.percent, least.path, most.percent, most.path);
    }
    return known > 1;
}

void machine_compare(const struct runs sides[SIDE_COUNT], struct machine_warnings *warnings) {
    warnings->count = 0;
    for (size_t trait = 0; trait < COUNT_OF(traits); trait++) {
        compare_trait(sides, trait, warnings);
    }
    if (!compare_loads(sides, machine_other_load, "other processes took", warnings)) {
        compare_loads(sides, whole_load, "the app and other processes took", warnings);
    }
}
