#include "cli/recording/trust.h"

static bool alters_app(const char *conditions) {
    size_t words = *conditions != '\0';
    for (const char *at = conditions; *at; at++) {
        words += *at == ' ';
    }
    return words > (size_t)text_has_word(conditions, RECORDING_CONDITION_EXACT) +
                       text_has_word(conditions, RECORDING_CONDITION_CALLS);
}

static bool check_unaltered(const struct recording *recording, struct error *error) {
    for (size_t i = recording_first_counted(recording); i < recording->frames.count; i++) {
        const struct recorded_frame *frame = &recording->frames.items[i];
        const char *conditions = recording_name(recording, frame->conditions);
        if (alters_app(conditions)) {
            return FAIL(error,
                        "'%.200s' is altered: frame %llu ran under %.120s. Leave such frames out "
                        "with --from and --to, or give --allow-altered",
                        recording->path, (unsigned long long)frame->number, conditions);
        }
    }
    return true;
}

bool trust_check(const struct recording *recording, unsigned allowed, struct error *error) {
    if (recording->is_stale && !(allowed & ALLOW_STALE)) {
        return FAIL(error, "'%.200s' " RECORDING_IS_STALE ". Record again, or give --allow-stale",
                    recording->path);
    }
    if (recording->damage.text[0] && !(allowed & ALLOW_PARTIAL)) {
        return FAIL(error, "'%.200s' %.250s. To check what it has, give --allow-partial",
                    recording->path, recording->damage.text);
    }
    return (allowed & ALLOW_ALTERED) || check_unaltered(recording, error);
}

void trust_write(const struct recording *recording, struct json *json) {
    json_string(json, "file", recording->path);
    json_integer(json, "frames", (int64_t)recording->frames.count);
    json_bool(json, "stale", recording->is_stale);
    json_bool(json, "unfinished", recording->damage.text[0]);
    json_string(json, "conditions", recording_conditions(recording).text);
}
