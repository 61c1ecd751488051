#include "gl/index_cuts.h"

#include "base/number.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD = 2
};

typedef __typeof__(((struct index_cuts *)NULL)->spans) span_list;

static atomic_size_t held_bytes;

size_t index_cuts_bytes(void) {
    return held_bytes;
}

static bool has_room(size_t bytes) {
    return bytes <= INDEX_CUTS_MAX_BYTES && held_bytes + bytes <= INDEX_CUTS_MAX_BYTES;
}

void index_cuts_finish(struct index_cuts *cuts) {
    held_bytes -= cuts->spans.capacity * sizeof(struct cut_span) + (cuts->copy ? cuts->size : 0);
    ARRAY_FINISH(&cuts->spans);
    free(cuts->copy);
    *cuts = (struct index_cuts){0};
}

void index_cuts_reset(struct index_cuts *cuts, size_t size, bool keeps_copy, size_t max_spans) {
    index_cuts_finish(cuts);
    cuts->size = size;
    cuts->max_spans = MIN_OF(max_spans, (size_t)INDEX_CUTS_MAX_SPANS);
    cuts->is_lost = size / WORD >= UINT32_MAX;
    cuts->copy = keeps_copy && has_room(size) ? calloc(1, size + 1) : NULL;
    held_bytes += cuts->copy ? size : 0;
}

/* The first span that ends after that word. */
static size_t seek(const struct index_cuts *cuts, size_t word) {
    size_t low = 0;
    size_t high = cuts->spans.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (cuts->spans.items[middle].end <= word) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t words_in(size_t bytes) {
    return (bytes + WORD - 1) / WORD;
}

static bool holds(const struct index_cuts *cuts, size_t offset, size_t size) {
    return !cuts->is_lost && offset <= cuts->size && size <= cuts->size - offset;
}

/* Whether a span, or one that is unknown, reaches into those bytes. */
static bool meets_span(const struct index_cuts *cuts, size_t offset, size_t size,
                       bool only_unknown) {
    for (size_t i = seek(cuts, offset / WORD);
         i < cuts->spans.count && cuts->spans.items[i].start < words_in(offset + size); i++) {
        if (cuts->spans.items[i].is_unknown || !only_unknown) {
            return true;
        }
    }
    return false;
}

/* An empty span is left out, and one that continues the last joins it. */
static bool append(span_list *spans, size_t start, size_t end, bool is_unknown) {
    if (start >= end) {
        return true;
    }
    struct cut_span *last = spans->count ? &spans->items[spans->count - 1] : NULL;
    if (last && last->end == start && last->is_unknown == is_unknown) {
        last->end = (uint32_t)end;
        return true;
    }
    struct cut_span *span = ARRAY_PUSH(spans);
    if (span) {
        *span = (struct cut_span){(uint32_t)start, (uint32_t)end, is_unknown};
    }
    return span != NULL;
}

/* The parts of the spans that lie in `start` to `end`, moved so that `start` lands on `to`. */
static bool append_part(span_list *spans, const struct index_cuts *from, size_t start, size_t end,
                        size_t to) {
    bool is_whole = true;
    for (size_t i = seek(from, start); i < from->spans.count && from->spans.items[i].start < end;
         i++) {
        const struct cut_span *span = &from->spans.items[i];
        is_whole &= append(spans, MAX_OF(start, (size_t)span->start) - start + to,
                           MIN_OF(end, (size_t)span->end) - start + to, span->is_unknown);
    }
    return is_whole;
}

/* Four words at a time, since most hold none. False past `max` spans. */
static bool scan(span_list *spans, const unsigned char *bytes, size_t start, size_t end,
                 size_t max) {
    const uint64_t low_bits = 0x0001000100010001;
    for (size_t word = start; word < end;) {
        const unsigned char *at = bytes + (word - start) * WORD;
        uint64_t four = UINT64_MAX;
        if (end - word >= 4) {
            memcpy(&four, at, sizeof four);
        }
        if (((~four - low_bits) & four & low_bits << 15) == 0) {
            word += 4;
            continue;
        }
        if ((at[0] & at[1]) == 0xff &&
            (!append(spans, word, word + 1, false) || spans->count > max)) {
            return false;
        }
        word++;
    }
    return true;
}

static bool reserve(struct index_cuts *cuts, size_t count) {
    span_list *spans = &cuts->spans;
    size_t before = spans->capacity;
    if (count > before &&
        (!has_room(2 * count * sizeof *spans->items) ||
         !array_reserve(&spans->items, &spans->capacity, count - 1, sizeof *spans->items))) {
        return false;
    }
    held_bytes += (spans->capacity - before) * sizeof *spans->items;
    return true;
}

/* Puts `fresh` in place of what is known from `start` to `end`. It joins the spans on each side. */
static bool splice(struct index_cuts *cuts, size_t start, size_t end, const span_list *fresh) {
    span_list *spans = &cuts->spans;
    size_t first = seek(cuts, start ? start - 1 : 0);
    size_t last = seek(cuts, end);
    last += last < spans->count && spans->items[last].start <= end;
    span_list joined = {0};
    bool is_whole = true;
    if (first < last) {
        const struct cut_span *span = &spans->items[first];
        is_whole &=
            append(&joined, span->start, MIN_OF(start, (size_t)span->end), span->is_unknown);
    }
    ARRAY_FOR_EACH (span, fresh) {
        is_whole &= append(&joined, span->start, span->end, span->is_unknown);
    }
    if (first < last) {
        const struct cut_span *span = &spans->items[last - 1];
        is_whole &= append(&joined, MAX_OF(end, (size_t)span->start), span->end, span->is_unknown);
    }
    size_t count = spans->count - (last - first) + joined.count;
    is_whole = is_whole && count <= cuts->max_spans && reserve(cuts, count);
    if (is_whole && count > 0) {
        memmove(spans->items + first + joined.count, spans->items + last,
                (spans->count - last) * sizeof *spans->items);
    }
    for (size_t i = 0; is_whole && i < joined.count; i++) {
        spans->items[first + i] = joined.items[i];
    }
    spans->count = is_whole ? count : spans->count;
    ARRAY_FINISH(&joined);
    return is_whole;
}

/* `fresh` is NULL for unknown bytes. */
static void replace(struct index_cuts *cuts, size_t offset, size_t size, const span_list *fresh) {
    size_t start = offset / WORD;
    size_t end = words_in(offset + size);
    struct cut_span unknown = {(uint32_t)start, (uint32_t)end, true};
    memset(cuts->answers, 0, sizeof cuts->answers);
    if (!fresh || !splice(cuts, start, end, fresh)) {
        cuts->is_lost = !splice(cuts, start, end, &(span_list){&unknown, 1, 1});
    }
}

void index_cuts_write(struct index_cuts *cuts, size_t offset, size_t size, const void *data) {
    if (size == 0 || !holds(cuts, offset, size)) {
        return;
    }
    size_t end = offset + size;
    const unsigned char *bytes = data;
    /* A word that is half written is known only if the copy has its other half. */
    bool lacks_head = offset % WORD && (!cuts->copy || meets_span(cuts, offset, 1, true));
    bool lacks_tail =
        end % WORD && (!cuts->copy || (end < cuts->size && meets_span(cuts, end - 1, 1, true)));
    size_t first = offset / WORD + lacks_head;
    size_t last = MAX_OF(words_in(end) - lacks_tail, first);
    if (bytes && cuts->copy) {
        memmove(cuts->copy + offset, bytes, size);
        bytes = cuts->copy + first * WORD;
    } else if (bytes) {
        bytes += lacks_head;
    }
    span_list fresh = {0};
    bool is_known = bytes && append(&fresh, offset / WORD, first, true) &&
                    scan(&fresh, bytes, first, last, cuts->max_spans) &&
                    append(&fresh, last, words_in(end), true);
    replace(cuts, offset, size, is_known ? &fresh : NULL);
    ARRAY_FINISH(&fresh);
}

void index_cuts_copy(struct index_cuts *cuts, size_t offset, size_t size,
                     const struct index_cuts *from, size_t from_offset) {
    if (size == 0 || !holds(cuts, offset, size)) {
        return;
    }
    bool is_known = from && holds(from, from_offset, size);
    if (is_known && from->copy && !meets_span(from, from_offset, size, true)) {
        index_cuts_write(cuts, offset, size, from->copy + from_offset);
        return;
    }
    if (cuts->copy) {
        held_bytes -= cuts->size;
        free(cuts->copy);
        cuts->copy = NULL;
    }
    span_list fresh = {0};
    is_known =
        is_known && (offset | from_offset | size) % WORD == 0 &&
        append_part(&fresh, from, from_offset / WORD, (from_offset + size) / WORD, offset / WORD);
    replace(cuts, offset, size, is_known ? &fresh : NULL);
    ARRAY_FINISH(&fresh);
}

struct gl_primitives index_cuts_count_in(const void *indices, const struct index_query *query) {
    struct gl_primitives primitives = {0};
    size_t run_start = 0;
    for (size_t i = 0; i < query->count; i++) {
        if (gl_index_at(indices, query->index_bytes, i) == query->restart_index) {
            gl_primitives_add(&primitives, query->mode, (GLsizei)(i - run_start));
            run_start = i + 1;
        }
    }
    gl_primitives_add(&primitives, query->mode, (GLsizei)(query->count - run_start));
    return primitives;
}

/* For an index that is all ones, which fills whole words. */
static struct gl_primitives count_by_spans(const struct index_cuts *cuts,
                                           const struct index_query *query) {
    struct gl_primitives primitives = {0};
    size_t words = query->index_bytes / WORD;
    size_t start = query->offset / WORD;
    size_t end = start + query->count * words;
    size_t run_start = 0;
    for (size_t i = seek(cuts, start); i < cuts->spans.count && cuts->spans.items[i].start < end;
         i++) {
        const struct cut_span *span = &cuts->spans.items[i];
        size_t first = (MAX_OF(start, (size_t)span->start) - start + words - 1) / words;
        size_t last = (MIN_OF(end, (size_t)span->end) - start) / words;
        if (first < last) {
            gl_primitives_add(&primitives, query->mode, (GLsizei)(first - run_start));
            run_start = last;
        }
    }
    gl_primitives_add(&primitives, query->mode, (GLsizei)(query->count - run_start));
    return primitives;
}

static bool work_out(const struct index_cuts *cuts, const struct index_query *query,
                     struct gl_primitives *primitives) {
    size_t size = query->count * query->index_bytes;
    if (query->count > cuts->size / query->index_bytes || !holds(cuts, query->offset, size) ||
        meets_span(cuts, query->offset, size, true)) {
        return false;
    }
    bool has_ones = query->offset % WORD == 0 && (query->restart_index & 0xffff) == 0xffff;
    bool is_all_ones = query->restart_index == gl_index_all_ones(query->index_bytes);
    if (has_ones && (is_all_ones || !meets_span(cuts, query->offset, size, false))) {
        *primitives = count_by_spans(cuts, query);
        return true;
    }
    if (cuts->copy) {
        *primitives = index_cuts_count_in(cuts->copy + query->offset, query);
    }
    return cuts->copy != NULL;
}

static bool is_same(const struct index_query *one, const struct index_query *other) {
    return one->offset == other->offset && one->count == other->count &&
           one->index_bytes == other->index_bytes && one->restart_index == other->restart_index &&
           one->mode == other->mode;
}

bool index_cuts_count(struct index_cuts *cuts, const struct index_query *query,
                      struct gl_primitives *primitives) {
    uint32_t hash = (uint32_t)(query->offset ^ query->count) * 0x9e3779b1U;
    struct cut_answer *answer = &cuts->answers[(hash >> 16) % INDEX_CUTS_REMEMBERED];
    if (!is_same(&answer->query, query)) {
        if (!work_out(cuts, query, &answer->primitives)) {
            return false;
        }
        answer->query = *query;
    }
    *primitives = answer->primitives;
    return true;
}
