/*
 * Usage: fuzz recording|commands|config SEED ROUNDS SAMPLE...
 * Feeds a parser with mutated samples, under sanitizers. A crash leaves its input in "fuzz.input".
 */
#include "base/file.h"
#include "base/number.h"
#include "cli/launcher/config.h"
#include "cli/recording/check.h"
#include "cli/recording/diff.h"
#include "cli/recording/stutter_list.h"
#include "cli/recording/summary.h"
#include "cli/report/live_annotator.h"
#include "cli/report/report.h"
#include "cli/serve/spool.h"
#include "hud/command.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define INPUT_PATH "fuzz.input"

static size_t below(size_t limit) {
    return limit ? (size_t)random() % limit : 0;
}

static void mutate(struct text *input) {
    static const char telling[] = "\x00\x01\x7f\x80\xff\n\r ;=#[]'\"{}%.-09<";
    size_t at = below(input->length + 1);
    size_t from = below(input->length + 1);
    size_t max = below(8) ? 8 : 4096;
    size_t removed = below(2) ? MIN_OF(1, input->length - at) : 0;
    char byte = below(2) ? telling[below(sizeof telling - 1)] : (char)random();
    struct text changed = {0};
    text_append_bytes(&changed, text_string(input), at);
    switch (below(8)) {
    case 0:
        removed = below(MIN_OF(max, input->length - at) + 1);
        break;
    case 1:
        text_append_bytes(&changed, text_string(input) + from,
                          below(MIN_OF(max, input->length - from) + 1));
        break;
    case 2:
        for (size_t count = below(max * 3); count > 0; count--) {
            text_append_bytes(&changed, &byte, 1);
        }
        break;
    default:
        text_append_bytes(&changed, &byte, 1);
    }
    text_append_bytes(&changed, text_string(input) + at + removed, input->length - at - removed);
    text_finish(input);
    *input = changed;
}

/* Or hardly a mutation would get past the checksums. */
static void mend_checksums(struct text *input) {
    for (size_t at = RECORDING_HEADER_SIZE; at + RECORDING_BLOCK_HEADER_SIZE < input->length;) {
        char *header = input->data + at;
        at += RECORDING_BLOCK_HEADER_SIZE;
        size_t size = MIN_OF(bytes_load_32(header), input->length - at);
        bytes_store_32(header, (uint32_t)size);
        bytes_store_32(header + 4, bytes_crc32(input->data + at, size));
        at += size;
    }
}

static void run_tools(struct recording *recording, FILE *sink) {
    struct error error;
    bool is_json = below(2);
    struct diff diff = {{{recording, 1}, {recording, 1}}, .limit_percent = below(2) ? 5 : UNKNOWN};
    if (diff_compare(&diff, &error)) {
        diff_print_text(sink, &diff, true);
        diff_print_json(sink, &diff, true);
    }
    diff_finish(&diff);
    struct check check = {recording, (char *[]){"fps.p99 > 1"}, 1, ALLOW_ALL, is_json};
    check_run(sink, &check, &(size_t){0}, &error);
    struct hitch_reader reader;
    hitches_begin(&reader, recording);
    (is_json ? stutter_list_print_json : stutter_list_print_text)(sink, &reader);
    hitches_finish(&reader);
}

static void save_session(struct spool *spool) {
    struct text file = {0};
    struct spool_reader reader = spool_select(spool, below(60), UINT64_MAX);
    while (spool_reader_has_more(&reader) && spool_read(&reader, &file)) {
    }
    spool_reader_finish(&reader);
    text_finish(&file);
}

/* As the relay and the server take it, with a break now and then. */
static void stream(const struct text *input) {
    struct error error;
    struct spool *spool = spool_create(8 << 10, &error);
    if (!spool) {
        errx(2, "%s", error.text);
    }
    struct live_annotator *annotator = live_annotator_create();
    struct text annotations = {0};
    struct cursor file = {text_string(input), text_string(input) + input->length};
    cursor_take(&file, RECORDING_HEADER_SIZE);
    while (cursor_left(&file) > RECORDING_BLOCK_HEADER_SIZE) {
        uint32_t size = bytes_load_32(cursor_take(&file, RECORDING_BLOCK_HEADER_SIZE).at);
        struct cursor block = cursor_take(&file, size);
        live_annotator_add(annotator, block.at, cursor_left(&block));
        live_annotator_take(annotator, &annotations);
        if (!below(16)) {
            spool_expect_repeats(spool);
        }
        spool_add(spool, block, &error);
    }
    save_session(spool);
    spool_release(spool);
    live_annotator_flush(annotator, &annotations);
    live_annotator_destroy(annotator);
    text_finish(&annotations);
}

static bool try_recording(const struct text *input, FILE *sink) {
    static recording_writer *const writers[] = {write_csv, write_mangohud, write_perfetto,
                                                write_report_data};
    struct recording recording;
    struct error error;
    struct selection selection = {below(4), below(2) * 45, below(2)};
    stream(input);
    bool is_read = recording_read(&recording, INPUT_PATH, selection, &error) &&
                   summary_add_stutters(&recording);
    if (is_read) {
        writers[below(COUNT_OF(writers))](sink, &recording);
        run_tools(&recording, sink);
    }
    bool is_whole = is_read && !recording.damage.text[0];
    recording_finish(&recording);
    return is_whole;
}

static bool try_commands(const struct text *input, FILE *sink) {
    (void)sink;
    command_list commands = {0};
    bool is_taken = command_list_parse(&commands, text_string(input), "/", &(struct error){0});
    command_list_finish(&commands);
    return is_taken;
}

static bool try_config(const struct text *input, FILE *sink) {
    (void)input;
    (void)sink;
    config_word_list words = {0};
    bool is_taken = config_read(INPUT_PATH, "game", &words, &(struct error){0});
    config_finish(&words);
    return is_taken;
}

static const struct parser {
    const char *name;
    bool (*try)(const struct text *input, FILE *sink);
    void (*mend)(struct text *input);
} parsers[] = {
    {"recording", try_recording, mend_checksums},
    {"commands", try_commands},
    {"config", try_config},
};

static bool run_round(const struct parser *parser, const char *sample, FILE *sink) {
    struct text input = {0};
    struct error error;
    if (!file_load_bytes(sample, SIZE_MAX / 4, &input, &error)) {
        errx(2, "%s", error.text);
    }
    for (size_t count = 1 + below(3); count > 0; count--) {
        mutate(&input);
    }
    if (parser->mend && below(16)) {
        parser->mend(&input);
    }
    remove(INPUT_PATH);
    FILE *file = fopen(INPUT_PATH, "w");
    if (!file || fwrite(text_string(&input), 1, input.length, file) != input.length ||
        fclose(file) != 0) {
        err(2, INPUT_PATH);
    }
    bool is_taken = parser->try(&input, sink);
    text_finish(&input);
    return is_taken;
}

int main(int count, char **words) {
    static const struct choices choices = CHOICES("parser", parsers);
    struct error error = {"usage: fuzz PARSER SEED ROUNDS SAMPLE..."};
    int parser;
    if (count < 5 || !choices_find(&choices, words[1], &parser, &error)) {
        errx(2, "%s", error.text);
    }
    FILE *sink = fopen("/dev/null", "w");
    int rounds = atoi(words[3]);
    int taken = 0;
    srandom((unsigned)atoi(words[2]));
    for (int round = 0; round < rounds; round++) {
        taken += run_round(&parsers[parser], words[4 + below((size_t)count - 4)], sink);
    }
    fclose(sink);
    printf("%d taken, %d refused\n", taken, rounds - taken);
    return 0;
}
