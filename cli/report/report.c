#include "cli/report/report.h"

#include "base/file.h"
#include "base/number.h"
#include "cli/report/excerpt.h"
#include "viewer/page.h"

#include <stdlib.h>
#include <string.h>

/* What an earlier report of the same frames said; 0 for nothing. */
static uint64_t earlier_number(const struct recording *recording, const char *key) {
    uint64_t number = 0;
    return text_parse_count(recording_system(recording, key), &number) ? number : 0;
}

static void put_number(struct entries *out, const char *key, uint64_t number) {
    char text[24];
    if (number) {
        entries_add_fact(out, key,
                         text_format(text, sizeof text, "%llu", (unsigned long long)number));
    }
}

static void put_cut(struct entries *out, const struct recording *recording, size_t stride) {
    const struct selection *selection = &recording->selection;
    uint64_t to = earlier_number(recording, "to");
    put_number(out, "from", MAX_OF(selection->from, earlier_number(recording, "from")));
    put_number(out, "to", selection->to && (!to || selection->to < to) ? selection->to : to);
    put_number(out, "surface",
               selection->surface ? selection->surface : earlier_number(recording, "surface"));
    put_number(out, "detail_stride",
               MAX_OF(stride > 1 ? stride : 0, earlier_number(recording, "detail_stride")));
}

static void put_system(struct entries *out, const struct recording *recording, size_t stride) {
    static const char replaced[] = RECORDING_KEY_ANNOTATED
        " " RECORDING_KEY_DAMAGE " " RECORDING_KEY_STALE " file from to surface detail_stride";
    ARRAY_FOR_EACH (pair, &recording->system) {
        if (!*pair->key || !text_has_word(replaced, pair->key)) {
            entries_add_fact(out, pair->key, pair->value);
        }
    }
    entries_add_fact(out, RECORDING_KEY_ANNOTATED, "yes");
    entries_add_fact(out, "file", file_name_part(recording->path));
    put_cut(out, recording, stride);
    if (recording->damage.text[0]) {
        entries_add_fact(out, RECORDING_KEY_DAMAGE, recording->damage.text);
    }
    if (recording->is_stale) {
        entries_add_fact(out, RECORDING_KEY_STALE, "yes");
    }
}

/* It frees the entries. */
static void put_blocks(struct text *file, struct entries *entries) {
    entries_make_large_blocks(&entries->bytes, file);
    file->failed |= entries->bytes.failed;
    entries_finish(entries);
}

static void put_file(struct text *file, const struct recording *recording,
                     const struct thinning *thinning) {
    struct entries tables = {0};
    struct entries frames = {0};
    struct annotations annotations = {recording, &frames};
    put_system(&tables, recording, thinning->detail_stride);
    excerpt_write(&annotations, thinning, &tables);
    annotations_finish(&annotations);
    entries_close(&frames, ENTRY_END);
    entries_put_file_header(file);
    put_blocks(file, &tables);
    put_blocks(file, &frames);
}

bool write_report_data(FILE *out, const struct recording *recording) {
    struct thinning thinning = {0};
    struct text file = {0};
    struct text element = {0};
    bool is_whole = thinning_choose(&thinning, recording) && hitches_await_all_names(recording);
    if (is_whole) {
        put_file(&file, recording, &thinning);
        page_put_recording(&element, file.data, file.length);
        fwrite(text_string(&element), 1, element.length, out);
        is_whole = !file.failed && !element.failed;
    }
    text_finish(&element);
    text_finish(&file);
    free(thinning.frames);
    return is_whole;
}
