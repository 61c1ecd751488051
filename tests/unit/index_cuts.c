#include "gl/index_cuts.h"
#include "tests/unit/unit.h"

enum {
    SIZE = 203
};

static int64_t count(struct index_cuts *cuts, struct index_query query) {
    struct gl_primitives made;
    return index_cuts_count(cuts, &query, &made) ? made.triangles : GL_TRIANGLES_UNKNOWN;
}

TEST(restarts_remove_triangles_from_lists_and_strips) {
    const GLushort indices[] = {0, 1, 0xffff, 0, 1, 2, 3, 0xffff, 0xffff};
    struct index_cuts cuts = {0};
    index_cuts_reset(&cuts, sizeof indices, false, SIZE_MAX);
    index_cuts_write(&cuts, 0, sizeof indices, indices);
    assert_int_equal(count(&cuts, (struct index_query){0, 9, 2, 0xffff, GL_TRIANGLES}), 1);
    assert_int_equal(count(&cuts, (struct index_query){0, 9, 2, 0xffff, GL_TRIANGLE_STRIP}), 2);
    assert_int_equal(count(&cuts, (struct index_query){0, 9, 2, 3, GL_TRIANGLES}), -1);
    assert_int_equal(count(&cuts, (struct index_query){0, 10, 2, 0xffff, GL_TRIANGLES}), -1);
    index_cuts_write(&cuts, 0, 4, NULL);
    assert_int_equal(count(&cuts, (struct index_query){0, 9, 2, 0xffff, GL_TRIANGLES}), -1);
    assert_int_equal(count(&cuts, (struct index_query){6, 4, 2, 0xffff, GL_TRIANGLE_FAN}), 2);
    index_cuts_finish(&cuts);
    assert_int_equal(index_cuts_bytes(), 0);
}

TEST(too_many_restarts_are_unknown) {
    const GLushort indices[] = {0xffff, 0, 0xffff, 0, 0xffff, 0};
    struct index_cuts cuts = {0};
    index_cuts_reset(&cuts, sizeof indices, false, 2);
    index_cuts_write(&cuts, 0, sizeof indices, indices);
    assert_int_equal(count(&cuts, (struct index_query){0, 6, 2, 0xffff, GL_TRIANGLES}), -1);
    index_cuts_finish(&cuts);
}

static size_t random_below(size_t bound) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % bound;
}

/* Makes a random write, unseen write or copy, to both `cuts` and `truth`. */
static void change(struct index_cuts *cuts, unsigned char *truth, size_t alignment) {
    size_t size = (1 + random_below(10)) * alignment;
    size_t offset = random_below((SIZE - size) / alignment + 1) * alignment;
    size_t from = random_below((SIZE - size) / alignment + 1) * alignment;
    size_t way = random_below(40);
    if (way == 0) {
        memmove(truth + offset, truth + from, size);
        index_cuts_copy(cuts, offset, size, cuts, from);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        truth[offset + i] = random_below(2) ? 0xff : 0;
    }
    index_cuts_write(cuts, offset, size, way == 1 ? NULL : truth + offset);
}

TEST(what_is_known_of_indices_matches_their_bytes) {
    size_t known = 0;
    for (size_t round = 0; round < 60; round++) {
        unsigned char truth[SIZE] = {0};
        struct index_cuts cuts = {0};
        index_cuts_reset(&cuts, SIZE, round % 2, SIZE_MAX);
        for (int step = 0; step < 500; step++) {
            change(&cuts, truth, (size_t)1 << round % 3);
            struct index_query query = {.index_bytes = (size_t)1 << random_below(3),
                                        .count = 1 + random_below(12),
                                        .mode = GL_TRIANGLE_STRIP};
            query.offset = random_below(SIZE / query.index_bytes - query.count) * query.index_bytes;
            query.restart_index = gl_index_all_ones(query.index_bytes) >> 16 * random_below(2);
            int64_t triangles = count(&cuts, query);
            if (triangles != GL_TRIANGLES_UNKNOWN) {
                assert_int_equal(triangles,
                                 index_cuts_count_in(truth + query.offset, &query).triangles);
                known++;
            }
        }
        index_cuts_finish(&cuts);
    }
    assert_true(known > 8000);
    assert_int_equal(index_cuts_bytes(), 0);
}
