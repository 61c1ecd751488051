#include "cli/report/causes.h"

#include "cli/recording/hitches.h"
#include "cli/report/packing.h"

#include <stdlib.h>

enum {
    MAX_STUTTERS = 5000,
    MAX_OTHER_HITCHES = 1000,
};

static size_t count_stutter(const struct recording *recording, size_t frame) {
    return hitches_is_stutter(recording, frame);
}

static size_t count_other_hitch(const struct recording *recording, size_t frame) {
    return details_find(recording, frame, ENTRY_HITCH) && !hitches_is_stutter(recording, frame);
}

static void put_hitch(struct json *json, const struct stutter *stutter, bool is_stutter,
                      struct stack_table *stacks) {
    const struct call_stack *stack = &stutter->explanation.stack;
    const struct call_site *site = call_stack_main_site(stack);
    json_begin_object(json, NULL);
    json_integer(json, "frame", (int64_t)stutter->frame);
    json_bool(json, "is_stutter", is_stutter);
    json_bool(json, "is_explained",
              stutter->hitch.cause != CAUSE_UNKNOWN || stutter->hitch.text[0]);
    json_string(json, "cause", hitch_cause_names[stutter->hitch.cause]);
    json_string(json, "activity", activity_names[stutter->hitch.activity]);
    json_string(json, "sentence", stutter->explanation.sentence);
    json_string(json, "function", site ? call_site_name(site).text : "");
    json_integer(json, "stack", (int64_t)stack_table_add_resolved(stacks, stack));
    json_end_object(json);
}

static void put_problems(struct json *json, const struct module_problems *problems) {
    json_begin_array(json, "problems");
    uint32_t module = 0;
    for (const char *problem; (problem = module_problems_next(problems, &module));) {
        json_string(json, NULL, problem);
    }
    json_end_array(json);
}

void put_causes(struct json *json, const struct recording *recording, struct stack_table *stacks) {
    bool *is_chosen = calloc(recording->frames.count + 1, sizeof *is_chosen);
    if (!is_chosen || !pack_choose_slowest(recording, count_stutter, MAX_STUTTERS, is_chosen) ||
        !pack_choose_slowest(recording, count_other_hitch, MAX_OTHER_HITCHES, is_chosen)) {
        json->text.failed = true;
        free(is_chosen);
        return;
    }
    struct hitch_reader reader = {recording};
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        if (is_chosen[frame]) {
            hitches_request(&reader, frame);
        }
    }
    symbols_wait(-1);
    json_begin_array(json, "hitches");
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        if (is_chosen[frame]) {
            struct stutter stutter;
            hitches_explain(&reader, frame, &stutter);
            put_hitch(json, &stutter, hitches_is_stutter(recording, frame), stacks);
        }
    }
    json_end_array(json);
    put_problems(json, &reader.problems);
    json->text.failed |= !hitches_finish(&reader);
    free(is_chosen);
}
