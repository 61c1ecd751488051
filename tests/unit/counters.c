/* The registry lasts as long as the process, so these tests share one source of many counters. */
#include "base/file.h"
#include "cli/recording/recording.h"
#include "profiler/app_counters.h"
#include "profiler/counter_source.h"
#include "profiler/frame_log.h"
#include "profiler/history.h"
#include "profiler/recording/recorder.h"
#include "profiler/trigger.h"
#include "tests/unit/durations.h"
#include "tests/unit/unit.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MANY = 150,
    SPARSE_INDEX = MANY - 1, /* measured only when a poll is due */
};

static char names[MANY][48];
static enum counter_id ids[MANY];
static uint64_t frame_number;

static double value_in(uint64_t frame, size_t index) {
    return (double)(1000 * frame + index);
}

static void register_many(void) {
    static struct counter counters[MANY];
    for (size_t i = 0; i < MANY; i++) {
        text_format(names[i], sizeof names[i], "one_of_many_counters_with_a_long_name_%zu", i);
        counters[i] =
            (struct counter){names[i], "many", COUNTER_UNIT_BYTES, .is_sparse = i == SPARSE_INDEX};
        ids[i] = counter_register(&counters[i]);
    }
}

static void sample_many(struct sample *sample, const struct counter_request *request) {
    for (size_t i = 0; i < MANY; i++) {
        if (i != SPARSE_INDEX || request->is_poll_due) {
            sample_set(sample, ids[i], value_in(frame_number, i));
        }
    }
}

static const struct counter_source many = {
    .name = "many",
    .start = register_many,
    .sample = sample_many,
};

/* A poll is due in the first frame alone. */
static const struct sample *add_frame(struct history *history) {
    frame_number = history->added + 1;
    history_add(history, &(struct tally){.counts[TALLY_DRAWS] = 7}, 0);
    counter_sources_sample(history_newest(history),
                           &(struct counter_request){.is_poll_due = frame_number == 1});
    history_set_time(history, BUSY_FRAME(10));
    return history_sample(history, 0);
}

TEST(the_history_holds_more_than_64_counters) {
    static struct history history;
    counter_source_add(&many);
    for (int i = 0; i < 3; i++) {
        add_frame(&history);
    }
    for (size_t i = 0; i < SPARSE_INDEX; i++) {
        assert_int_equal(counter_find(names[i]), ids[i]);
        assert_near(sample_get_own(history_sample(&history, 2), ids[i]), value_in(1, i));
        assert_near(history_mean(&history, ids[i]), value_in(2, i));
    }
    const struct sample *newest = history_sample(&history, 0);
    assert_true(ids[SPARSE_INDEX] > 64);
    assert_near(sample_get(newest, ids[SPARSE_INDEX]), value_in(1, SPARSE_INDEX));
    assert_false(sample_has_own(newest, ids[SPARSE_INDEX]));
    history_finish(&history);
}

TEST(earlier_frames_keep_their_values_as_the_registry_grows) {
    static struct history history;
    counter_source_add(&many);
    add_frame(&history);
    char name[16];
    for (int i = 0; i < 16; i++) {
        app_counters_set(text_format(name, sizeof name, "grown%d", i), i);
    }
    enum counter_id last = counter_find("app.grown15");
    assert_near(sample_get(add_frame(&history), last), 15);
    assert_false(number_known(sample_get(history_sample(&history, 1), last)));
    assert_near(sample_get(history_sample(&history, 1), ids[99]), value_in(1, 99));
    history_finish(&history);
}

TEST(a_trigger_finds_a_counter_that_the_app_sets_later) {
    static struct history history;
    struct trigger trigger;
    assert_true(trigger_parse(&trigger, "app.enemies > 5", &(struct error){0}));
    assert_false(trigger_fires(&trigger, add_frame(&history)));
    app_counters_set("enemies", 6);
    assert_true(trigger_fires(&trigger, add_frame(&history)));
    history_finish(&history);
}

/* The cell of `row` that is under `name` in the first line; NULL if there is no such column. */
static const char *find_cell(const char *csv, int row, const char *name) {
    const char *cell = csv;
    for (int i = 0; i < row; i++) {
        cell = strchr(cell, '\n') + 1;
    }
    for (const char *heading = csv;; heading++, cell++) {
        size_t length = strcspn(heading, ",\n");
        if (length == strlen(name) && text_starts_with(heading, name)) {
            return cell;
        }
        heading += length;
        cell += strcspn(cell, ",\n");
        assert_int_equal(*cell, *heading);
        if (*heading == '\n') {
            return NULL;
        }
    }
}

TEST(the_log_has_a_column_for_each_of_more_than_64_counters) {
    static struct history history;
    static const struct counter late = {"after_the_log_opened", "late"};
    const char *path = "many-counters.csv";
    struct frame_log log = {0};
    counter_source_add(&many);
    app_counters_set("unlogged", 1);
    assert_true(frame_log_open(&log, path, &(struct error){0}));
    counter_register(&late);
    for (uint64_t frame = 1; frame <= 2; frame++) {
        frame_log_add(&log, frame, 0, 1, add_frame(&history));
    }
    frame_log_close(&log);

    struct text csv = {0};
    assert_true(file_load_bytes(path, 1 << 20, &csv, &(struct error){0}));
    assert_true(text_starts_with(csv.data, "frame,time_s,frame_ms,draws,triangles,surface,"));
    for (size_t i = 0; i < MANY; i++) {
        assert_near(strtod(find_cell(csv.data, 1, names[i]), NULL), value_in(1, i));
    }
    assert_near(strtod(find_cell(csv.data, 2, names[99]), NULL), value_in(2, 99));
    assert_int_equal(strcspn(find_cell(csv.data, 2, names[SPARSE_INDEX]), ",\n"), 0);
    assert_null(find_cell(csv.data, 2, "app.unlogged"));
    assert_null(find_cell(csv.data, 2, late.name));
    text_finish(&csv);
    history_finish(&history);
    unlink(path);
}

TEST(the_log_rounds_as_a_recording_does) {
    const char *path = "ties.csv";
    struct frame_log log = {0};
    struct sample sample = {0};
    sample_set(&sample, COUNTER_FRAME_MS, 16.8635 - 1e-9);
    sample_set(&sample, COUNTER_BUSY_MS, 16.8635 + 1e-9);
    sample_set(&sample, COUNTER_TRIANGLES, 2.5);
    assert_true(frame_log_open(&log, path, &(struct error){0}));
    frame_log_add(&log, 1, 0, 1, &sample);
    frame_log_close(&log);

    struct text csv = {0};
    assert_true(file_load_bytes(path, 1 << 20, &csv, &(struct error){0}));
    assert_true(text_starts_with(find_cell(csv.data, 1, "frame_ms"), "16.863,"));
    assert_true(text_starts_with(find_cell(csv.data, 1, "busy_ms"), "16.863,"));
    assert_true(text_starts_with(find_cell(csv.data, 1, "triangles"), "3,"));
    text_finish(&csv);
    unlink(path);
}

static void on_complete(void *done, const char *failure) {
    (void)failure;
    sem_post(done);
}

/* Records three frames. `late` are registered after the first, and then have the value 42. */
static void record(struct recording *recording, const struct counter *late, size_t late_count) {
    static struct history history;
    static struct recorder recorder;
    const char *path = "many-counters.vhud";
    counter_source_add(&many);
    assert_true(recorder_start(&recorder, path, &(struct text){0}, &(struct error){0}));
    for (uint64_t frame = 1; frame <= 3; frame++) {
        struct frame_record record = {frame, 1, (int64_t)frame, add_frame(&history)};
        for (size_t i = 0; i < late_count; i++) {
            sample_set(history_newest(&history), counter_register(&late[i]), 42);
        }
        recorder_write_frame(&recorder, &record);
    }
    sem_t done;
    sem_init(&done, 0, 0);
    recorder_stop(&recorder, 3, (struct writer_listener){on_complete, &done});
    sem_wait(&done);
    history_finish(&history);
    history = (struct history){0};
    entries_finish(&recorder.batch);
    recorder = (struct recorder){0};
    assert_true(recording_read(recording, path, (struct selection){0}, &(struct error){0}));
    assert_string_equal(recording->damage.text, "");
    assert_int_equal(recording->frames.count, 3);
    unlink(path);
}

TEST(a_recording_holds_more_than_64_counters) {
    static const struct counter late = {"after_the_recording_began", "late"};
    struct recording recording;
    record(&recording, &late, 1);
    assert_near(column_value(recording_column(&recording, "draws"), 2), 7);
    for (size_t i = 0; i < MANY; i++) {
        const struct column *column = recording_column(&recording, names[i]);
        assert_int_equal(column->unit, COLUMN_BYTES);
        assert_near(column_value(column, 0), value_in(1, i));
        assert_int_equal(number_known(column_value(column, 2)), i != SPARSE_INDEX);
    }
    assert_near(column_value(recording_column(&recording, names[99]), 2), value_in(3, 99));
    assert_false(number_known(column_value(recording_column(&recording, late.name), 0)));
    assert_near(column_value(recording_column(&recording, late.name), 1), 42);
    recording_finish(&recording);
}

TEST(a_recording_stays_readable_with_more_counters_than_it_has_columns) {
    static char late_names[RECORDING_MAX_COLUMNS][16];
    static struct counter late[RECORDING_MAX_COLUMNS];
    for (size_t i = 0; i < COUNT_OF(late); i++) {
        text_format(late_names[i], sizeof late_names[i], "surplus%zu", i);
        late[i] = (struct counter){late_names[i], "surplus"};
    }
    struct recording recording;
    record(&recording, late, COUNT_OF(late));
    assert_near(column_value(recording_column(&recording, "surplus0"), 2), 42);
    assert_null(recording_column(&recording, "surplus255"));
    recording_finish(&recording);
}
