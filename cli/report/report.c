#include "cli/report/report.h"

#include "cli/recording/summary.h"
#include "cli/report/causes.h"
#include "cli/report/packing.h"
#include "cli/report/samples.h"
#include "viewer/page.h"

#include <stdlib.h>
#include <string.h>

static void put_column(struct json *json, const struct recording *recording,
                       const struct column *column) {
    static const char *const units[COLUMN_UNIT_COUNT] = {"count", "ms", "bytes", "percent"};
    struct value_list series = summary_gather(recording, column);
    json->text.failed |= !series.values;
    json_begin_object(json, NULL);
    json_string(json, "name", column->name);
    json_string(json, "label", column->label);
    json_string(json, "unit", units[column->unit]);
    json_bool(json, "is_estimated", column->flags & COLUMN_IS_ESTIMATED);
    json_bool(json, "is_level", column->flags & COLUMN_IS_LEVEL);
    json_integer(json, "known", (int64_t)series.count);
    for (size_t aggregate = 0; aggregate < AGGREGATE_COUNT; aggregate++) {
        json_number(json, choices_name(&aggregate_choices, aggregate),
                    summary_aggregate(series, (enum aggregate)aggregate));
    }
    pack_column(json, column);
    json_end_object(json);
    free(series.values);
}

static void put_description(struct json *json, const struct recording *recording) {
    const char *slash = strrchr(recording->path, '/');
    json_string(json, "file", slash ? slash + 1 : recording->path);
    json_string(json, "damage", recording->damage.text);
    json_string(json, "stale", recording->is_stale ? RECORDING_IS_STALE : "");
    json_integer(json, "first_counted", (int64_t)recording_first_counted(recording));
    json_string(json, "conditions", recording_conditions(recording).text);
    json_begin_object(json, "system");
    ARRAY_FOR_EACH (pair, &recording->system) {
        json_string(json, pair->key, pair->value);
    }
    json_end_object(json);
    json_begin_array(json, "names");
    ARRAY_FOR_EACH (name, &recording->names) {
        json_string(json, NULL, *name);
    }
    json_end_array(json);
}

static void put_rates(struct json *json, const struct recording *recording) {
    json_begin_object(json, "fps");
    json_number(json, "mean", 1000 / summary_pace(recording).ms);
    json_number(json, "low", 1000 / summary_low_ms(recording, 100));
    json_end_object(json);
}

static void put_texts(struct json *json, const struct recording *recording,
                      struct stack_table *stacks) {
    ARRAY_FOR_EACH (message, &recording->messages) {
        symbols_request(&message->stack);
    }
    symbols_wait(-1);
    json_begin_array(json, "marks");
    ARRAY_FOR_EACH (mark, &recording->marks) {
        json_begin_object(json, NULL);
        json_integer(json, "frame", (int64_t)mark->frame);
        json_integer(json, "ns", (int64_t)mark->ns);
        json_string(json, "text", mark->text);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "messages");
    ARRAY_FOR_EACH (message, &recording->messages) {
        json_begin_object(json, NULL);
        json_string(json, "kind", message->kind);
        json_string(json, "text", message->text);
        json_integer(json, "count", (int64_t)message->count);
        json_integer(json, "first_frame", (int64_t)message->first_frame);
        json_integer(json, "last_frame", (int64_t)message->last_frame);
        json_integer(json, "stack", (int64_t)stack_table_add(stacks, message->stack));
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_costs(struct json *json, const struct recording *recording) {
    json_number(json, "program_frames", recording->program_frames);
    json_begin_array(json, "programs");
    ARRAY_FOR_EACH (program, &recording->programs) {
        json_begin_object(json, NULL);
        json_string(json, "name", recording_name(recording, program->name));
        json_number(json, "binds", program->binds);
        json_number(json, "draws", program->draws);
        json_number(json, "triangles", program->triangles);
        json_end_object(json);
    }
    json_end_array(json);
    /* As strings, since nothing has checked that they are JSON. */
    json_begin_array(json, "profiles");
    ARRAY_FOR_EACH (profile, &recording->profiles) {
        json_string(json, NULL, profile->json);
    }
    json_end_array(json);
}

/* Without "<", no text can end the element that holds it. */
static void put_escaped(FILE *out, const char *json) {
    while (*json) {
        size_t length = strcspn(json, "<");
        fwrite(json, 1, length, out);
        json += length;
        if (*json) {
            fputs("\\u003c", out);
            json++;
        }
    }
}

bool write_report(FILE *out, const struct recording *recording) {
    struct json json = JSON_ON_ONE_LINE;
    json_begin_object(&json, NULL);
    put_description(&json, recording);
    put_rates(&json, recording);
    struct stack_table stacks = {0};
    put_texts(&json, recording, &stacks);
    put_causes(&json, recording, &stacks);
    put_samples(&json, recording, &stacks);
    stack_table_finish(&stacks, &json, "stacks");
    put_costs(&json, recording);
    json_begin_array(&json, "columns");
    ARRAY_FOR_EACH (column, &recording->columns) {
        put_column(&json, recording, column);
    }
    json_end_array(&json);
    pack_frames(&json, "frames", recording);
    pack_details(&json, recording);
    json_end_object(&json);

    bool is_whole = !json.text.failed;
    fputs(page_head, out);
    fputs("<script type=\"application/json\" id=\"data\">", out);
    put_escaped(out, text_string(&json.text));
    fputs("</script>\n", out);
    fputs(page_tail, out);
    text_finish(&json.text);
    return is_whole;
}
