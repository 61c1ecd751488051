#include "base/arena.h"
#include "base/id_map.h"
#include "base/json.h"
#include "base/number.h"
#include "base/stb_memory.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

TEST(a_map_adds_a_zeroed_value_only_once) {
    struct id_map map = {0};
    bool is_new;
    int *first = id_map_get_or_add(&map, 7, sizeof *first, &is_new);
    assert_true(is_new && *first == 0);
    assert_ptr_equal(id_map_get_or_add(&map, 7, sizeof *first, &is_new), first);
    assert_false(is_new);
    id_map_finish(&map, free);
}

TEST(counts_parse_whole_or_not_at_all) {
    static const char *const bad[] = {"", "-1", "+1", "1.5", " 1", "1x", "18446744073709551616"};
    uint64_t count;
    assert_true(text_parse_count("18446744073709551615", &count));
    assert_true(count == UINT64_MAX);
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_false(text_parse_count(bad[i], &count));
    }
}

TEST(a_word_is_not_found_inside_another) {
    assert_true(text_has_word("GL_a_b GL_a", "GL_a"));
    assert_false(text_has_word("GL_a_b XGL_a", "GL_a"));
}

TEST(malformed_utf8_reads_as_the_replacement_character) {
    const char *text = "\xc3\xa9\xff\xc0\x80";
    assert_int_equal(text_next_character(&text), 0xe9);
    assert_int_equal(text_next_character(&text), TEXT_REPLACEMENT_CHARACTER);
    assert_int_equal(text_next_character(&text), TEXT_REPLACEMENT_CHARACTER);
}

TEST(json_escapes_text_and_has_null_for_unknown) {
    struct json json = {0};
    json_begin_array(&json, NULL);
    json_keep_on_one_line(&json);
    json_string(&json, NULL, "a\"\\\x01");
    json_number(&json, NULL, UNKNOWN);
    json_number(&json, NULL, 0.5);
    json_end_array(&json);
    assert_string_equal(text_string(&json.text), "[\"a\\\"\\\\\\u0001\", null, 0.5]");
    text_finish(&json.text);
}

TEST(a_map_keeps_its_entries_through_growth_and_removal) {
    static int values[1000];
    struct id_map map = {0};
    for (uint64_t id = 0; id < 1000; id++) {
        assert_true(id_map_put(&map, id << 32, &values[id]));
    }
    for (uint64_t id = 0; id < 1000; id += 3) {
        assert_ptr_equal(id_map_remove(&map, id << 32), &values[id]);
    }
    for (uint64_t id = 0; id < 1000; id++) {
        assert_ptr_equal(id_map_get(&map, id << 32), id % 3 ? &values[id] : NULL);
    }
    id_map_finish(&map, NULL);
}

TEST(arena_memory_is_aligned_and_stays_put) {
    struct arena arena = {0};
    const char *first = arena_copy(&arena, "abc", 4);
    for (size_t size = 1; size < 5000000; size *= 7) {
        assert_int_equal((uintptr_t)arena_alloc(&arena, size) % _Alignof(max_align_t), 0);
    }
    assert_string_equal(first, "abc");
    arena_finish(&arena);
}

static void grow_and_note_it(void *data) {
    size_t *size = data;
    char *first = memcpy(stb_memory_realloc(NULL, 0, 4), "abc", 4);
    assert_string_equal(stb_memory_realloc(first, 4, *size), "abc");
    *size = 0;
}

TEST(work_that_cannot_get_memory_is_left_there) {
    size_t size = SIZE_MAX;
    assert_false(stb_memory_run(grow_and_note_it, &size));
    assert_int_equal(size, SIZE_MAX);
    size = 100000;
    assert_true(stb_memory_run(grow_and_note_it, &size));
    assert_int_equal(size, 0);
}

TEST(medians_ignore_outliers_and_axes_round_up) {
    double values[] = {3, 900, 1, 2, 4};
    assert_near(number_median(values, 5), 3);
    assert_near(number_spread(values, 5, 3), 1);
    assert_float_equal(number_margin((double[]){1, 3, 5, 7}, 4, 4), 3.64, 0.01);
    assert_false(number_known(number_median(values, 0)));
    assert_near(number_round_up_readable(16.7), 20);
    assert_near(number_round_up_readable(0.31), 0.4);
}
