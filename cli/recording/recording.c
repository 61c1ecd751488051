#include "cli/recording/recording.h"

#include "base/number.h"
#include "profiler/counters.h"

#include <stdlib.h>
#include <string.h>

void recording_finish(struct recording *recording) {
    ARRAY_FOR_EACH (column, &recording->columns) {
        free(column->values);
    }
    text_finish(&recording->bytes);
    arena_finish(&recording->texts);
    ARRAY_FINISH(&recording->system);
    ARRAY_FINISH(&recording->columns);
    ARRAY_FINISH(&recording->names);
    ARRAY_FINISH(&recording->modules);
    ARRAY_FINISH(&recording->frames);
    ARRAY_FINISH(&recording->details);
    ARRAY_FINISH(&recording->marks);
    ARRAY_FINISH(&recording->messages);
    ARRAY_FINISH(&recording->programs);
    ARRAY_FINISH(&recording->profiles);
}

const char *recording_system(const struct recording *recording, const char *key) {
    ARRAY_FOR_EACH (pair, &recording->system) {
        if (strcmp(pair->key, key) == 0) {
            return pair->value;
        }
    }
    return "";
}

const char *recording_name(const struct recording *recording, uint64_t number) {
    return number - 1 < recording->names.count ? recording->names.items[number - 1] : "";
}

const struct column *recording_column(const struct recording *recording, const char *name) {
    static const char *const affixes[][2] = {
        {"", ""}, {"", COUNTER_ESTIMATE_SUFFIX}, {COUNTER_APP_PREFIX, ""}};
    for (size_t i = 0; i < 2 * COUNT_OF(affixes); i++) {
        char whole[256];
        text_format(whole, sizeof whole, "%s%s%s", affixes[i / 2][0], name, affixes[i / 2][1]);
        ARRAY_FOR_EACH (column, &recording->columns) {
            if (i % 2 ? text_equals_in_any_case(column->name, whole)
                      : !strcmp(column->name, whole)) {
                return column;
            }
        }
    }
    return NULL;
}

size_t recording_seek(const struct recording *recording, uint64_t number) {
    const struct recorded_frame *frames = recording->frames.items;
    size_t low = 0;
    size_t high = recording->frames.count;
    if (high && number - frames[0].number < high &&
        frames[number - frames[0].number].number == number) {
        return (size_t)(number - frames[0].number);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (frames[middle].number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool recording_find(const struct recording *recording, uint64_t number, size_t *index) {
    *index = recording_seek(recording, number);
    return *index < recording->frames.count && recording->frames.items[*index].number == number;
}

size_t recording_first_counted(const struct recording *recording) {
    bool counts_all = recording->frames.count < 2 || recording->selection.from == 1;
    return counts_all ? 0 : recording_seek(recording, 2);
}

struct error recording_conditions(const struct recording *recording) {
    struct error all = {""};
    uint64_t last = 0;
    for (size_t i = recording_first_counted(recording); i < recording->frames.count; i++) {
        const struct recorded_frame *frame = &recording->frames.items[i];
        const char *rest =
            frame->conditions == last ? "" : recording_name(recording, frame->conditions);
        last = frame->conditions;
        while (*(rest += strspn(rest, " "))) {
            char word[32];
            size_t length = strcspn(rest, " ");
            if (!text_has_word(all.text,
                               text_format(word, sizeof word, "%.*s", (int)length, rest))) {
                text_format_more(all.text, sizeof all.text, "%s%s", all.text[0] ? " " : "", word);
            }
            rest += length;
        }
    }
    return all;
}

double column_value(const struct column *column, size_t frame) {
    return column && frame < column->filled ? column->values[frame] : UNKNOWN;
}

bool column_set(struct column *column, size_t frame, double value) {
    for (; column->filled <= frame; column->filled++) {
        if (!array_reserve(&column->values, &column->capacity, column->filled, sizeof value)) {
            return false;
        }
        column->values[column->filled] = UNKNOWN;
    }
    column->values[frame] = value;
    return true;
}
