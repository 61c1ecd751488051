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

/* It has as many draws as its number. */
static void add_frame(struct entries *entries, uint64_t frame) {
    const uint64_t fields[] = {frame, 1, frame * 1000, 1, frame + 1};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        entries_put(entries, fields[i]);
    }
    entries_close(entries, ENTRY_FRAME);
}

static void add_mark(struct entries *entries, uint64_t frame) {
    entries_put(entries, frame);
    entries_put(entries, frame * 1000);
    entries_put_text(entries, "mark");
    entries_close(entries, ENTRY_MARK);
}

/* Each frame has a mark. */
static void stream(struct spool *spool, uint64_t first, uint64_t last) {
    struct entries entries = {0};
    spool_expect_repeats(spool);
    add_tables(&entries);
    for (uint64_t frame = first; frame <= last; frame++) {
        add_frame(&entries, frame);
        add_mark(&entries, frame);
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

/* Frame 2 has a mark after its FRAME, and frame 3 one before it. Frame 1 gets a late value. */
static void add_late_and_early_entries(struct entries *entries) {
    add_tables(entries);
    add_frame(entries, 1);
    add_frame(entries, 2);
    add_mark(entries, 2);
    entries_put(entries, 1);
    entries_put(entries, 0);
    entries_put_value(entries, COLUMN_COUNT, 77);
    entries_close(entries, ENTRY_VALUES);
    add_mark(entries, 3);
    add_frame(entries, 3);
}

TEST(a_stream_can_break_after_any_entry) {
    struct entries all = {0};
    add_late_and_early_entries(&all);
    const struct cursor whole = {all.bytes.data, all.bytes.data + all.bytes.length};
    struct cursor rest = whole;
    for (struct packed_entry entry; entries_next(&rest, &entry);) {
        struct spool *spool = spool_create(SMALL_RING, &(struct error){0});
        const struct cursor before_break = {whole.at, rest.at};
        const struct cursor streams[] = {before_break, before_break, whole};
        for (size_t i = 0; i < COUNT_OF(streams); i++) {
            spool_expect_repeats(spool);
            assert_true(spool_add(spool, streams[i], &(struct error){0}));
        }
        struct recording saved = save(spool, 0, UINT64_MAX);
        assert_string_equal(saved.damage.text, "");
        assert_int_equal(saved.columns.count, 1);
        assert_int_equal(saved.frames.count, 3);
        assert_int_equal(saved.marks.count, 2);
        assert_near(column_value(saved.columns.items, 0), 77);
        recording_finish(&saved);
        spool_release(spool);
    }
    entries_finish(&all);
}

/* It has come once in each frame up to this one. `text` is NULL for a repeat. */
static void add_message(struct entries *entries, uint64_t serial, uint64_t first_frame,
                        uint64_t frame, const char *text) {
    entries_put(entries, frame);
    entries_put(entries, serial);
    entries_put(entries, frame - first_frame + 1);
    entries_put(entries, first_frame);
    if (text) {
        entries_put_text(entries, "driver");
        entries_put_text(entries, text);
    }
    entries_close(entries, ENTRY_MESSAGE);
}

static const struct recorded_message *find_message(const struct recording *recording,
                                                   const char *text) {
    ARRAY_FOR_EACH (message, &recording->messages) {
        if (strcmp(message->text, text) == 0) {
            return message;
        }
    }
    fail_msg("no message says '%s'", text);
    return NULL;
}

TEST(a_late_reader_has_each_message_as_it_last_stood) {
    struct spool *spool = spool_create(SPOOL_BYTES, &(struct error){0});
    struct entries entries = {0};
    char wording[4000];
    add_tables(&entries);
    for (uint64_t frame = 1; frame <= 2000; frame++) {
        add_frame(&entries, frame);
        add_message(&entries, 1, 1, frame,
                    text_format(wording, sizeof wording, "%3990d", (int)frame));
        if (frame <= 500) {
            add_message(&entries, 2, 1, frame, frame == 1 ? "repeated" : NULL);
        } else if (frame == 1500) {
            add_message(&entries, 3, frame, frame, "after much rewording");
        }
        send_entries(spool, &entries);
    }
    struct recording late = save(spool, 2000, UINT64_MAX);
    assert_int_equal(late.messages.count, 3);
    assert_int_equal(find_message(&late, wording)->count, 2000);
    assert_int_equal(find_message(&late, "repeated")->count, 500);
    assert_int_equal(find_message(&late, "repeated")->last_frame, 500);
    assert_int_equal(find_message(&late, "after much rewording")->count, 1);
    assert_in_range(late.bytes.length, 1, SPOOL_BYTES / SPOOL_CHECKPOINTS * 2);
    recording_finish(&late);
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
