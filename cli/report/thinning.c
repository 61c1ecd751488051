#include "cli/report/thinning.h"

#include "base/number.h"
#include "cli/recording/hitches.h"
#include "cli/recording/summary.h"

#include <stdlib.h>

enum {
    MAX_DETAIL_BYTES = 8 << 20,
    MAX_SAMPLE_BYTES = 2 << 20, /* for the slow frames, and again for the ordinary ones */
    MAX_STUTTERS = 5000,
    MAX_OTHER_HITCHES = 1000,
};

struct ranking {
    struct ranked_frame {
        size_t index;
        double ms;
    } * frames; /* the stutters and the other slow frames, slowest first */
    size_t count;
};

static bool has_hitch(const struct recording *recording, size_t frame) {
    return details_find(recording, frame, ENTRY_HITCH) != NULL;
}

/* At least 1 for a frame that was sampled. */
static size_t size_of_samples(const struct recording *recording, size_t frame) {
    const struct detail *samples = details_find(recording, frame, ENTRY_SAMPLES);
    return samples ? 1 + cursor_left(&samples->body) : 0;
}

static size_t size_if_slow(const struct recording *recording, size_t frame) {
    return has_hitch(recording, frame) ? size_of_samples(recording, frame) : 0;
}

static size_t size_if_ordinary(const struct recording *recording, size_t frame) {
    return has_hitch(recording, frame) ? 0 : size_of_samples(recording, frame);
}

static int slowest_first(const void *first, const void *second) {
    const struct ranked_frame *a = first;
    const struct ranked_frame *b = second;
    if (a->ms != b->ms) {
        return a->ms < b->ms ? 1 : -1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static struct ranking rank_slow_frames(const struct recording *recording) {
    const struct column *times = summary_column(recording, "busy_ms");
    struct ranking ranking = {calloc(recording->frames.count + 1, sizeof *ranking.frames)};
    for (size_t frame = 0; ranking.frames && frame < recording->frames.count; frame++) {
        double ms = column_value(times, frame);
        if (number_known(ms) &&
            (has_hitch(recording, frame) || hitches_is_stutter(recording, frame))) {
            ranking.frames[ranking.count++] = (struct ranked_frame){frame, ms};
        }
    }
    if (ranking.frames) {
        qsort(ranking.frames, ranking.count, sizeof *ranking.frames, slowest_first);
    }
    return ranking;
}

/* False for what costs nothing, or more than is left. */
static bool afford(size_t *budget, size_t cost) {
    bool fits = cost > 0 && cost <= *budget;
    *budget -= fits ? cost : 0;
    return fits;
}

static bool choose_slowest(struct thinning *thinning, const struct recording *recording) {
    struct ranking ranking = rank_slow_frames(recording);
    size_t stutters = MAX_STUTTERS;
    size_t others = MAX_OTHER_HITCHES;
    size_t bytes = MAX_SAMPLE_BYTES;
    for (size_t rank = 0; rank < ranking.count; rank++) {
        size_t frame = ranking.frames[rank].index;
        struct kept_parts *kept = &thinning->frames[frame];
        kept->explanation = afford(hitches_is_stutter(recording, frame) ? &stutters : &others, 1);
        kept->samples |= afford(&bytes, size_if_slow(recording, frame));
    }
    free(ranking.frames);
    return ranking.frames != NULL;
}

/* Evenly, so that those that are kept still stand for all. */
static void choose_ordinary_samples(struct thinning *thinning, const struct recording *recording) {
    size_t bytes = 0;
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        bytes += size_if_ordinary(recording, frame);
    }
    size_t stride = bytes / MAX_SAMPLE_BYTES + 1;
    for (size_t frame = 0, seen = 0; frame < recording->frames.count; frame++) {
        if (size_if_ordinary(recording, frame)) {
            thinning->frames[frame].samples = seen++ % stride == 0;
        }
    }
}

static size_t choose_stride(const struct recording *recording) {
    size_t bytes = 0;
    ARRAY_FOR_EACH (detail, &recording->details) {
        bytes += thinning_is_detail(detail->type) ? cursor_left(&detail->body) : 0;
    }
    /* Twice the plain stride, since as many slow frames are kept as strided ones. */
    return bytes <= MAX_DETAIL_BYTES ? 1 : 2 * bytes / MAX_DETAIL_BYTES + 1;
}

static bool choose_details(struct thinning *thinning, const struct recording *recording) {
    const struct column *times = summary_column(recording, "busy_ms");
    size_t stride = choose_stride(recording);
    struct value_list series = summary_gather(recording, times);
    size_t slow = MAX_OF(series.count / stride, 10);
    double slow_ms = series.count > slow ? summary_select(series, series.count - slow - 1) : 0;
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        thinning->frames[frame].details =
            frame % stride == 0 || column_value(times, frame) > slow_ms;
    }
    thinning->detail_stride = stride;
    free(series.values);
    return series.values != NULL;
}

bool thinning_choose(struct thinning *thinning, const struct recording *recording) {
    thinning->frames = calloc(recording->frames.count + 1, sizeof *thinning->frames);
    if (!thinning->frames) {
        return false;
    }
    choose_ordinary_samples(thinning, recording);
    return choose_slowest(thinning, recording) && choose_details(thinning, recording);
}
