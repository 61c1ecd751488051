#include "cli/serve/spool.h"
#include "cli/recording/recording.h"
#include "profiler/recording/entries.h"
#include "tests/unit/unit.h"

#include <string.h>

enum {
    SMALL_RING = 64 << 10
};

static void add_tables(struct entries *entries) {
    entries_add_fact(entries, "app", "game");
    entries_put_text(entries, "draws");
    entries_put_text(entries, "draws");
    entries_put(entries, COLUMN_COUNT);
    entries_put(entries, 0);
    entries_close(entries, ENTRY_COLUMN);
    entries_put(entries, 1);
    entries_put_text(entries, "2x2");
    entries_close(entries, ENTRY_NAME);
}

static void send_entries(struct spool *spool, struct entries *entries) {
    const char *start = text_string(&entries->bytes);
    assert_true(spool_add(spool, (struct cursor){start, start + entries->bytes.length},
                          &(struct error){0}));
    entries_finish(entries);
}

/* Each frame has as many draws as its number, and a mark. */
static void stream(struct spool *spool, uint64_t first, uint64_t last) {
    struct entries entries = {0};
    spool_expect_repeats(spool);
    add_tables(&entries);
    for (uint64_t frame = first; frame <= last; frame++) {
        const uint64_t fields[] = {frame, 1, frame * 1000, 1, frame + 1};
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            entries_put(&entries, fields[i]);
        }
        entries_close(&entries, ENTRY_FRAME);
        entries_put(&entries, frame);
        entries_put(&entries, frame * 1000);
        entries_put_text(&entries, "mark");
        entries_close(&entries, ENTRY_MARK);
        send_entries(spool, &entries);
    }
}

static struct recording save(struct spool *spool, uint64_t from, uint64_t to) {
    struct recording recording = {"session"};
    struct spool_reader reader = spool_select(spool, from, to);
    while (spool_reader_has_more(&reader)) {
        assert_true(spool_read(&reader, &recording.bytes));
    }
    spool_reader_finish(&reader);
    assert_true(recording_parse(&recording, &(struct error){0}));
    return recording;
}

static void assert_is_whole(const struct recording *recording, uint64_t first, uint64_t last) {
    assert_string_equal(recording->damage.text, "");
    assert_string_equal(recording_system(recording, "app"), "game");
    assert_int_equal(recording->columns.count, 1);
    assert_int_equal(recording->frames.count, last - first + 1);
    assert_int_equal(recording->marks.count, last - first + 1);
    for (size_t i = 0; i < recording->frames.count; i++) {
        assert_int_equal(recording->frames.items[i].number, first + i);
        assert_near(column_value(recording->columns.items, i), (double)(first + i));
        assert_string_equal(recording_name(recording, recording->frames.items[i].conditions),
                            "2x2");
    }
}

TEST(a_spool_leaves_out_what_a_new_stream_repeats) {
    struct spool *spool = spool_create(SMALL_RING, &(struct error){0});
    stream(spool, 1, 100);
    stream(spool, 40, 200);
    struct recording all = save(spool, 0, UINT64_MAX);
    struct recording part = save(spool, 90, 110);
    assert_is_whole(&all, 1, 200);
    assert_is_whole(&part, 90, 110);
    recording_finish(&all);
    recording_finish(&part);
    spool_release(spool);
}

TEST(a_saved_session_says_that_frames_were_lost) {
    struct spool *spool = spool_create(SMALL_RING, &(struct error){0});
    stream(spool, 1, 100);
    stream(spool, 150, 200);
    struct recording all = save(spool, 0, UINT64_MAX);
    struct recording after = save(spool, 150, UINT64_MAX);
    assert_non_null(strstr(all.damage.text, "missed frames between 100 and 150"));
    assert_is_whole(&after, 150, 200);
    recording_finish(&all);
    recording_finish(&after);
    spool_release(spool);
}

TEST(a_full_spool_keeps_the_latest_frames_and_all_tables) {
    struct spool *spool = spool_create(SMALL_RING, &(struct error){0});
    struct spool_reader slow = spool_follow(spool, 0);
    stream(spool, 1, 20000);
    struct recording kept = save(spool, 0, UINT64_MAX);
    assert_in_range(kept.frames.count, SMALL_RING / 40, SMALL_RING / 20);
    assert_is_whole(&kept, 20001 - kept.frames.count, 20000);
    spool_release(spool);
    struct text file = {0};
    assert_false(spool_read(&slow, &file));
    spool_reader_finish(&slow);
    text_finish(&file);
    recording_finish(&kept);
}
